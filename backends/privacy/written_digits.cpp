#include "backends/privacy/written_digits.h"

#include <algorithm>
#include <string>

#include "backends/common/fields.h"
#include "backends/common/text.h"

namespace erp_bridge::privacy {
namespace {

// In a pattern, 9 is any digit, Y the 20 of a year's start, and ~ a dash with or without spaces.
// Gives the length that fits, or 0.
size_t fit(std::string_view text, std::string_view pattern) {
  size_t at = 0;
  for (const char wanted : pattern) {
    const std::string_view rest = text.substr(at);
    size_t length = 0;
    if (wanted == '~') {
      length = rest.starts_with(" - ") ? 3 : rest.starts_with('-') ? 1 : 0;
    } else if (wanted == 'Y') {
      length = rest.starts_with("20") ? 2 : 0;
    } else if (!rest.empty() && (wanted == '9' ? is_digit(rest[0]) : rest[0] == wanted)) {
      length = 1;
    }
    if (length == 0) return 0;
    at += length;
  }
  return at == text.size() || !is_digit(text[at]) ? at : 0;
}

// 0800-1200 or 9.00 - 12.30, and then no further digits but those of more hours.
bool starts_with_hours(std::string_view text) {
  for (const auto pattern : names("9999~9999", "99.99~99.99", "9.99~99.99")) {
    const size_t length = fit(text, pattern);
    if (length == 0) continue;
    const auto is_time = [](std::string_view time) {
      const std::string_view minutes = time.substr(time.size() - 2);
      return (time[1] == '.' || time.substr(0, 2) <= "24") && minutes < "60" &&
             (minutes[1] == '0' || minutes[1] == '5');
    };
    const size_t dash = text.find('-');
    const std::string_view rest = text.substr(std::min(length + 1, text.size()));
    return is_time(trim(text.substr(0, dash))) &&
           is_time(trim(text.substr(dash + 1, length - dash - 1))) &&
           (rest.empty() || !is_digit(rest[0]) || fit(rest, pattern) > 0 || fit(rest, "99.99") > 0);
  }
  return false;
}

}  // namespace

bool ends_word(std::string_view text, size_t at) {
  return at >= text.size() || !is_alphanumeric(text[at]);
}

bool starts_with_date(std::string_view text) {
  if (fit(text, "9999-99-99") > 0) return true;
  const size_t first = text.substr(0, 3).find_first_of("./-");
  if (first == std::string_view::npos || first == 0) return false;
  const char mark = text[first];
  for (const char* month : {"9", "99"}) {
    const std::string start = std::string(first, '9') + mark + month + mark;
    if (fit(text, start + "9999") > 0 && (first == 2 || fit(text, start + "Y99") > 0)) return true;
    // 06.12.34.56.78 goes on where a date ends.
    if (const size_t end = fit(text, start + "99")) {
      return end + 1 >= text.size() || text[end] != mark || !is_digit(text[end + 1]);
    }
  }
  return false;
}

bool starts_with_period(std::string_view text) {
  constexpr auto kPeriods = names(
      "99.99~99.99.99", "99.99.~99.99.99", "99.99~99.99.Y99", "99.99.~99.99.Y99", "99/99~99/99/99",
      "99/99~99/99/Y99", "99/Y99~99/Y99", "99.Y99~99.Y99", "99-99-99-99-99-99", "99 99 Y99");
  const auto fits = [&](std::string_view pattern) { return fit(text, pattern) > 0; };
  return starts_with_date(text) || std::ranges::any_of(kPeriods, fits) || starts_with_hours(text);
}

std::string shape_of(std::string_view text) {
  std::string shape(text);
  for (char& c : shape) c = is_digit(c) ? '9' : is_letter(c) ? 'A' : c;
  return shape;
}

}  // namespace erp_bridge::privacy
