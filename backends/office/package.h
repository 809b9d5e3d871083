#pragma once

// A .docx or .xlsx file is a zip archive of parts, most of them XML. Messages here say "it" of
// the file: the caller puts the name in front.

#include <cstddef>
#include <functional>
#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace erp_bridge::office {

// What may be unpacked from one file, all parts together. This is what stops a zip bomb.
inline constexpr size_t kMaxUnpackedBytes = size_t{512} << 20;

// A link from one part to another.
struct Relationship {
  std::string id;    // "rId1"
  std::string kind;  // the last word of its type: "officeDocument", "worksheet", "styles"
  std::string part;  // "xl/worksheets/sheet1.xml"
};

// Every method throws Error. Parts are named without a leading slash, in any case. Belongs to one
// thread at a time.
class Package {
 public:
  // `file` is the whole content of the file.
  explicit Package(std::string file, size_t max_unpacked_bytes = kMaxUnpackedBytes);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;
  ~Package();

  bool has(const std::string& part) const;

  // Gives the part's bytes to `take`, a piece at a time.
  void read(const std::string& part, const std::function<void(std::string_view)>& take);

  // An element that holds only white space keeps it. Entities of a DOCTYPE are never expanded.
  pugi::xml_document xml(const std::string& part);

  // The links from `part` to other parts; from "" for those of the file itself.
  std::vector<Relationship> relationships(const std::string& part);

  // The workbook, or the document's body.
  std::string main_part();

 private:
  size_t reserve(const std::string& part);
  void unpack(const std::string& part, size_t size,
              const std::function<void(std::string_view)>& take);

  std::string file_;
  size_t limit_;
  size_t unpacked_ = 0;
  zip* archive_ = nullptr;
};

[[noreturn]] void damaged(std::string_view how);

// "p" for <w:p>: programs differ in the prefixes that they write.
std::string_view local_name(const char* name);

// The first with this local name, or an empty one.
pugi::xml_node child(pugi::xml_node parent, std::string_view name);
pugi::xml_attribute attribute(pugi::xml_node element, std::string_view name);

}  // namespace erp_bridge::office
