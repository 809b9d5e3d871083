#include "backends/common/text.h"

#include <openssl/evp.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace erp_bridge {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

struct Character {
  utf8proc_int32_t code = -1;  // negative for a byte that is not UTF-8
  size_t length = 1;
};

Character first_character(std::string_view text) {
  Character character;
  const auto length = utf8proc_iterate(bytes_of(text), std::ssize(text), &character.code);
  if (length > 0) character.length = static_cast<size_t>(length);
  return character;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string shift_letters(std::string_view text, char from, char to) {
  std::string shifted(text);
  for (char& c : shifted) {
    if (c >= from && c < from + 26) c = static_cast<char>(c - from + to);
  }
  return shifted;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string ascii_lower(std::string_view text) { return shift_letters(text, 'A', 'a'); }
std::string ascii_upper(std::string_view text) { return shift_letters(text, 'a', 'A'); }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at = text.find(from); !from.empty() && at != std::string_view::npos;
       at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string unix_line_ends(std::string_view text) {
  std::string lines = replace_all(text, "\r\n", "\n");
  std::ranges::replace(lines, '\r', '\n');
  return lines;
}

size_t utf8_length(std::string_view text) {
  const Character character = first_character(text);
  return character.code < 0 ? 0 : character.length;
}

size_t count_characters(std::string_view text) {
  return static_cast<size_t>(
      std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::optional<size_t> find_invalid_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const size_t length = is_ascii(text[at]) ? 1 : utf8_length(text.substr(at));
    if (length == 0) return at;
    at += length;
  }
  return std::nullopt;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += character.code < 0 ? 1 : static_cast<size_t>(utf8proc_charwidth(character.code));
    text.remove_prefix(character.length);
  }
  return width;
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return ascii_lower(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto length =
      utf8proc_map(bytes_of(text), std::ssize(text), &folded,
                   // NOLINTNEXTLINE(bugprone-suspicious-enum-usage): the options are flags
                   static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                  UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
  if (length < 0) return ascii_lower(text);
  return {reinterpret_cast<const char*>(folded), static_cast<size_t>(length)};
}

std::string excerpt(std::string_view text, size_t characters) {
  std::string line;
  for (text = trim(text); !text.empty() && characters > 0; --characters) {
    const Character character = first_character(text);
    if (character.code < 0) {
      line += "\uFFFD";
    } else if (utf8proc_category(character.code) != UTF8PROC_CATEGORY_CC) {
      line += text.substr(0, character.length);
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
    text.remove_prefix(character.length);
  }
  if (text.empty()) return line;
  // Half an address or account number would no longer be recognised, and so not be masked.
  for (size_t blank = line.rfind(' '); blank != std::string::npos; blank = line.rfind(' ')) {
    line.resize(blank);
    if (!std::ranges::any_of(line.substr(line.rfind(' ') + 1), is_digit)) break;
  }
  return line + "…";
}

std::optional<std::string_view> nearest(std::string_view word,
                                        const std::vector<std::string_view>& candidates) {
  constexpr size_t kLongestName = 200;
  if (word.size() > kLongestName) return std::nullopt;
  const std::string lower = ascii_lower(word);
  std::optional<std::string_view> best;
  size_t best_distance = std::max<size_t>(2, word.size() / 3) + 1;
  for (const std::string_view candidate : candidates) {
    const std::string known = ascii_lower(candidate);
    const bool cut_short = word.size() > 3 && known.starts_with(lower + "_");
    const size_t distance = cut_short ? 2 : edit_distance(lower, known);
    if (distance < best_distance && distance < word.size()) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates) {
  const auto candidate = nearest(word, candidates);
  return candidate ? " Did you mean '" + std::string(*candidate) + "'?" : "";
}

std::string base64(std::string_view bytes) {
  std::string encoded((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()), bytes_of(bytes),
                  static_cast<int>(bytes.size()));
  return encoded;
}

}  // namespace erp_bridge
