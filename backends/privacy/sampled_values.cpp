#include "backends/privacy/sampled_values.h"

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/written_digits.h"

namespace erp_bridge::privacy {
namespace {

bool is_flag(std::string_view value) {
  constexpr auto kFlags = names("", "0", "1", "t", "f", "true", "false", "y", "n", "yes", "no");
  return std::ranges::find(kFlags, ascii_lower(value)) != kFlags.end();
}

bool is_dialable(std::string_view value) {
  return is_long_number(value) && value.find_first_not_of("0123456789+-./() ") == std::string::npos;
}

bool is_uuid(std::string_view value) {
  constexpr size_t kLength = 36;
  return value.size() == kLength && std::ranges::count(value, '-') == 4 &&
         value.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
}

// 310.4 or 1.250,50 €, and not the 5551234567.0 that a phone number becomes in some exports.
bool has_cents(std::string_view value) {
  constexpr ptrdiff_t kMostDigits = 9;
  const size_t mark = value.find_last_of(".,");
  if (mark == std::string_view::npos || std::ranges::count(value, value[mark]) > 1 ||
      std::ranges::any_of(value, is_letter) || value.starts_with('0')) {
    return false;
  }
  const std::string_view cents = value.substr(mark);
  return std::ranges::count_if(cents, is_digit) <= 2 &&
         cents.find_first_of("123456789") != std::string_view::npos &&
         std::ranges::count_if(value, is_digit) <= kMostDigits;
}

}  // namespace

bool is_short_number(std::string_view value) {
  constexpr size_t kLongestKey = 6;
  const size_t point = value.find('.');
  const bool is_number = value.find_first_not_of("-0123456789.") == std::string_view::npos;
  return is_number && (value.size() <= kLongestKey ||
                       (point != std::string_view::npos && point == value.rfind('.')));
}

bool all_values(const ColumnEvidence& column, ValueTest test) {
  return !column.sample.empty() && std::ranges::all_of(column.sample, test);
}

bool most_values(const ColumnEvidence& column, ValueTest test) {
  const auto filled = std::ranges::count_if(column.sample, [](auto& v) { return !v.empty(); });
  return std::ranges::count_if(column.sample, test) * 2 > filled;
}

bool is_date_or_flag(std::string_view value) { return is_flag(value) || starts_with_date(value); }

bool is_date_flag_or_count(std::string_view value) {
  return is_date_or_flag(value) || is_short_number(value);
}

bool is_long_number(std::string_view value) {
  constexpr ptrdiff_t kFewestDigits = 8;
  return std::ranges::count_if(value, is_digit) >= kFewestDigits && !is_date_flag_or_count(value);
}

bool is_amount(std::string_view value) {
  const bool is_code =
      !value.empty() && is_letter(value[0]) && value.find_first_of(" .,") == std::string_view::npos;
  return std::ranges::count_if(value, is_digit) >= 3 && !is_code && !starts_with_date(value);
}

bool is_coordinate(std::string_view value) {
  const size_t mark = value.find_first_of(".,");
  return mark != std::string_view::npos && value.size() > mark + 3 &&
         std::ranges::all_of(value.substr(mark + 1, 3), is_digit);
}

// Longer than a postcode.
bool has_house_number(std::string_view value) {
  return std::ranges::count_if(value, is_letter) > 5 && std::ranges::any_of(value, is_digit) &&
         value.find(' ') != std::string_view::npos && !starts_with_date(value);
}

bool holds_numbers(const ColumnEvidence& column) {
  return column.kind == ValueKind::kNumber || all_values(column, is_short_number);
}

bool holds_keys(const ColumnEvidence& column) {
  return holds_numbers(column) || all_values(column, is_uuid);
}

bool holds_flags(const ColumnEvidence& column) { return all_values(column, is_flag); }

bool holds_dates(const ColumnEvidence& column) {
  return all_values(column, [](std::string_view value) {
    const std::string shape = shape_of(value.substr(0, 11));
    return shape == "9999-99-99" || shape == "9999-99-99 " || shape == "9999-99-99A";
  });
}

bool holds_prose(const ColumnEvidence& column) {
  const auto is_sentence = [](std::string_view value) {
    constexpr ptrdiff_t kFewestSpaces = 5;
    return std::ranges::count(value, ' ') >= kFewestSpaces;
  };
  return std::ranges::count_if(column.sample, is_sentence) * 3 > std::ssize(column.sample);
}

bool holds_dialable_digits(const ColumnEvidence& column) {
  return most_values(column, is_dialable);
}

bool holds_money(const ColumnEvidence& column) {
  const auto is_figure = [](std::string_view value) {
    const size_t mark = value.find_last_of(".,");
    const bool is_round = mark != std::string_view::npos && value.substr(mark + 1, 2) == "00" &&
                          std::ranges::count_if(value.substr(mark), is_digit) == 2;
    return is_round || is_short_number(value) || has_cents(value);
  };
  return all_values(column, is_figure) && std::ranges::any_of(column.sample, has_cents);
}

}  // namespace erp_bridge::privacy
