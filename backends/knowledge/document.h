#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/error.h"

namespace erp_bridge::knowledge {

inline constexpr size_t kMaxFileBytes = size_t{100} << 20;
inline constexpr size_t kMaxTextBytes = size_t{16} << 20;

struct Heading {
  int level = 1;
  std::string title;
  size_t begin = 0;  // its lines, in the document's text
  size_t end = 0;
};

// A file of any format, as UTF-8 with "\n" between lines.
struct Document {
  std::string text;
  std::vector<Heading> headings;
};

// The cause lies outside the file, so another try may succeed though the file stays the same.
class Unavailable : public Error {
 public:
  using Error::Error;
};

// By the ending of its name.
bool is_document(std::string_view name);
std::string_view mime_type_of_text(std::string_view name);

// Throws Error, whose message says "it" of the file.
Document parse_document(std::string_view name, std::string bytes);

}  // namespace erp_bridge::knowledge
