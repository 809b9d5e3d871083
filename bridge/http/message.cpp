#include "bridge/http/message.h"

#include <algorithm>
#include <cctype>

#include "backends/common/json_writer.h"
#include "backends/common/text.h"

namespace erp_bridge::http {

// Read from the bytes sent, because cpp-httplib percent-decodes the values that it parses.
std::optional<std::string_view> Request::header(std::string_view name) const {
  for (size_t end = head.find('\n'); end != std::string_view::npos;) {
    const size_t start = end + 1;
    end = head.find('\n', start);
    const std::string_view line = head.substr(start, end - start);
    if (line.size() > name.size() && line[name.size()] == ':' &&
        equal_ignoring_case(line.substr(0, name.size()), name)) {
      return trim(line.substr(name.size() + 1));
    }
  }
  return std::nullopt;
}

Response refusal(int status, std::string_view code, std::string_view description) {
  JsonWriter out;
  out.begin_object().key("error").string(code).key("error_description").string(description);
  return {status, out.end_object().take()};
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace erp_bridge::http
