#include "backends/common/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "backends/common/text.h"

namespace erp_bridge {
namespace {

constexpr auto kStandsForItself = [] {
  std::array<bool, 256> table{};
  for (size_t c = 0x20; c < 0x80; ++c) table[c] = c != '"' && c != '\\';
  return table;
}();

// Writes the character at `in`, which takes at most six bytes. Returns how many it read.
size_t write_special(std::string_view in, char*& out) {
  const auto put = [&](std::string_view bytes) { out = std::ranges::copy(bytes, out).out; };
  const char c = in.front();
  if (c == '"' || c == '\\') {
    *out++ = '\\';
    *out++ = c;
  } else if (c == '\n') {
    put("\\n");
  } else if (c == '\t') {
    put("\\t");
  } else if (is_ascii(c)) {
    put("\\u00");
    *out++ = c < 0x10 ? '0' : '1';
    *out++ = "0123456789abcdef"[c & 0xF];
  } else if (const size_t length = utf8_length(in); length > 0) {
    put(in.substr(0, length));
    return length;
  } else {
    put("\uFFFD");
  }
  return 1;
}

}  // namespace

JsonWriter& JsonWriter::string(std::string_view text) {
  constexpr size_t kStep = 256;
  std::array<char, kStep * 6 + 2> buffer;  // with both quotes
  char* out = buffer.data();
  separate();
  *out++ = '"';
  for (size_t at = 0;; out = buffer.data()) {
    for (const size_t end = std::min(text.size(), at + kStep); at < end;) {
      const char c = text[at];
      if (kStandsForItself[static_cast<unsigned char>(c)]) {
        *out++ = c;
        ++at;
      } else {
        at += write_special(text.substr(at), out);
      }
    }
    if (at == text.size()) *out++ = '"';
    text_.append(buffer.data(), static_cast<size_t>(out - buffer.data()));
    if (at == text.size()) return *this;
  }
}

JsonWriter& JsonWriter::integer(int64_t value) {
  std::array<char, 24> digits;
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  return raw({digits.data(), end});
}

}  // namespace erp_bridge
