#include "backends/office/text_file.h"

#include <iconv.h>

#include <cstdint>

namespace erp_bridge::office {

std::string text_of_file(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) == -1) return bytes;
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  text.resize(text.size() - room);
  // What is damaged, or UTF-32, stays as it is and is then refused as not being UTF-8.
  return unread == 0 && !text.starts_with('\0') ? text : bytes;
}

}  // namespace erp_bridge::office
