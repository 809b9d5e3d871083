#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace erp_bridge {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
std::string ascii_upper(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// CR LF and a lone CR become LF.
std::string unix_line_ends(std::string_view text);

template <class Range>
std::string join(const Range& parts, std::string_view separator = ", ") {
  std::string joined;
  std::string_view before;
  for (const auto& part : parts) {
    joined.append(before).append(part);
    before = separator;
  }
  return joined;
}

// The length in bytes of the character that `text` starts with, or 0 if that is not UTF-8.
size_t utf8_length(std::string_view text);
size_t count_characters(std::string_view text);

// Where the first byte that is not UTF-8 stands, if there is one.
std::optional<size_t> find_invalid_utf8(std::string_view text);

// Terminal columns taken by the text.
size_t display_width(std::string_view text);

// Without case and accents, for comparing: "Müller" gives "muller".
std::string fold(std::string_view text);

// One line of at most `characters`, for quoting somebody else's text in a message.
std::string excerpt(std::string_view text, size_t characters = 60);

// The candidate that `word` is probably a misspelling of.
std::optional<std::string_view> nearest(std::string_view word,
                                        const std::vector<std::string_view>& candidates);

// " Did you mean 'x'?", or nothing.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates);

std::string base64(std::string_view bytes);

}  // namespace erp_bridge
