#include "backends/sheets/written_date.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/common/fields.h"
#include "backends/common/text.h"
#include "backends/privacy/written_digits.h"

namespace erp_bridge::sheets {
namespace {

template <class Wanted>
std::string_view take_while(std::string_view& text, Wanted wanted) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, wanted));
  text.remove_prefix(taken.size());
  return taken;
}

// -1 unless it is digits, and that many.
int number_of(std::string_view digits, size_t fewest, size_t most) {
  if (digits.size() < fewest || digits.size() > most) return -1;
  int value = 0;
  for (const char digit : digits) {
    if (!is_digit(digit)) return -1;
    value = value * 10 + (digit - '0');
  }
  return value;
}

// From a name in English, German, French or Spanish, or three or more of its first letters that fit
// no other month. -1 for anything else.
int month_named(std::string_view word) {
  static const std::vector<std::string_view> months = split(
      "january february march april may june july august september october november december "
      "januar februar marz april mai juni juli august september oktober november dezember "
      "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre "
      "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
      ' ');
  if (word.size() < 3) return -1;
  const std::string start = word == "Mrz" ? "marz" : fold(word);
  int month = -1;
  for (int i = 0; const std::string_view name : months) {
    const int own = i++ % 12 + 1;
    if (!name.starts_with(start)) continue;
    if (month != -1 && month != own) return -1;
    month = own;
  }
  return month;
}

std::optional<std::string> iso_time(std::string_view text) {
  if (text.empty()) return "";
  take_while(text, [](char c) { return c == ' ' || c == 'T' || c == ','; });
  const auto parts = split(take_while(text, [](char c) { return is_digit(c) || c == ':'; }), ':');
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  int hour = number_of(parts[0], 1, 2);
  const int minute = number_of(parts[1], 2, 2);
  const int second = parts.size() == 3 ? number_of(parts[2], 2, 2) : 0;
  std::string rest = ascii_upper(trim(text));
  if ((rest == "AM" || rest == "PM") && hour >= 1 && hour <= 12) {
    hour = hour % 12 + (rest == "PM" ? 12 : 0);
    rest.clear();
  }
  const bool is_fraction_or_zone = rest.find_first_not_of("0123456789.:+-Z") == std::string::npos &&
                                   rest.find_first_of("0123456789:") != 0;
  if (std::min({hour, minute, second}) < 0 || hour > 23 || std::max(minute, second) > 59 ||
      !is_fraction_or_zone) {
    return std::nullopt;
  }
  return "T" + clock_time(hour * 3600 + minute * 60 + second) + replace_all(rest, "+00:00", "Z");
}

}  // namespace

std::optional<WrittenDate> WrittenDate::parse(std::string_view text) {
  constexpr size_t kShortest = 8;
  constexpr size_t kLongest = 40;
  if (text.size() < kShortest || text.size() > kLongest) return std::nullopt;
  const auto take_part = [&] {
    return text.empty() || is_digit(text.front())
               ? take_while(text, is_digit)
               : take_while(text, [](char c) { return is_letter(c) || !is_ascii(c); });
  };
  const auto take_separator = [&] {
    return take_while(
        text, [](char c) { return c == '-' || c == '/' || c == '.' || c == ',' || c == ' '; });
  };
  const std::string_view first = take_part();
  const std::string_view separator = take_separator();
  const std::string_view second = take_part();
  const bool is_regular = take_separator() == separator && separator != " " && separator != ",";
  const std::string_view third = take_part();
  if (first.empty() || second.empty() || third.empty() || !is_digit(third.front())) {
    return std::nullopt;
  }

  const auto small = [](std::string_view digits) { return number_of(digits, 1, 2); };
  // Outside these, it is more likely an article's or an account's number.
  const auto year = [](std::string_view digits) {
    const int value = number_of(digits, 4, 4);
    return value >= 1850 && value < 2200 ? value : -1;
  };
  WrittenDate date;
  if (!is_digit(first.front())) {
    date.day_first = date.month_first =
        Date::from({year(third), month_named(first), small(second)});
  } else if (!is_digit(second.front())) {
    // Excel's 05-Jan-26. The century is the one that POSIX gives.
    const int in_century = is_regular && separator == "-" ? number_of(third, 2, 2) : -1;
    const int whole_year =
        in_century < 0 ? year(third) : in_century + (in_century < 69 ? 2000 : 1900);
    date.day_first = date.month_first = Date::from({whole_year, month_named(second), small(first)});
  } else if (is_regular && first.size() == 4) {
    const int any_year = separator == "-" ? number_of(first, 4, 4) : year(first);
    const size_t digits = year(first) < 0 ? 2 : 1;
    date.day_first = date.month_first =
        Date::from({any_year, number_of(second, digits, 2), number_of(third, digits, 2)});
  } else if (is_regular) {
    date.day_first = Date::from({year(third), small(second), small(first)});
    // Nobody puts the month first and writes points.
    date.month_first = separator.starts_with('.')
                           ? date.day_first
                           : Date::from({year(third), small(first), small(second)});
  }
  if (!date.day_first && !date.month_first) return std::nullopt;
  std::optional<std::string> time = iso_time(text);
  if (!time) return std::nullopt;
  date.time = std::move(*time);
  return date;
}

std::string WrittenDate::to_iso(bool prefer_day_first) const {
  const bool by_day = day_first && (prefer_day_first || !month_first);
  return (by_day ? day_first : month_first)->to_string() + time;
}

bool has_short_year(std::string_view text) {
  if (text.empty() || !is_digit(text.front())) return false;
  constexpr auto kShapes =
      names("99.99.99", "99-99-99", "99/99/99", "9/99/99", "99/9/99", "9/9/99");
  return std::ranges::count(
             kShapes, privacy::shape_of(text.substr(0, std::min(text.find(' '), size_t{9})))) > 0;
}

std::string clock_time(int64_t seconds) {
  return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace erp_bridge::sheets
