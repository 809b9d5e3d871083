#include "backends/reports/period.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::reports {
namespace {

constexpr size_t kDateLength = 10;

std::optional<int> number_in(std::string_view text, size_t most_digits) {
  if (text.empty() || text.size() > most_digits || !std::ranges::all_of(text, is_digit)) return {};
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

// A query names the previous period's first day and the day after this one, so both must exist.
Refusal out_of_range() {
  return Refusal("The period reaches too far back or ahead; use years from 1900 to 2999.");
}

Period of_months(int first, int count) {
  const Date start = start_of_month(first);
  return {{start, start_of_month(first + count) - 1}, {start_of_month(first - count), start - 1}};
}

Period of_days(Date first, Date last) {
  const Date earlier = first - (last - first + 1);
  if (!Date::from(earlier.parts()) || !Date::from((last + 1).parts())) throw out_of_range();
  return {{first, last}, {earlier, first - 1}};
}

Period between(Date first, Date last) {
  if (last < first) throw Refusal("The period ends before it begins; put the earlier date first.");
  const bool is_whole_months = first.parts().day == 1 && (last + 1).parts().day == 1;
  if (!is_whole_months) return of_days(first, last);
  return of_months(month_number(first), month_number(last) - month_number(first) + 1);
}

Period to_date(Date today, int months) {
  const int now = month_number(today);
  Period period = of_months(now - now % months, months);
  period.days.last = today;
  period.previous.last = std::min(start_of_month(now - months) + (today.parts().day - 1),
                                  start_of_month(now - months + 1) - 1);
  return period;
}

// `name` has words joined by underscores.
std::optional<Period> relative(std::string_view name, Date today) {
  if (name == "today") return of_days(today, today);
  if (name == "yesterday") return of_days(today - 1, today - 1);
  const Date monday = today - (today - Date::from({1, 1, 1}).value()) % 7;
  if (name == "this_week") return Period{{monday, today}, {monday - 7, today - 7}};
  if (name == "last_week") return of_days(monday - 7, monday - 1);
  const int now = month_number(today);
  for (const auto& [unit, months] : {std::pair("month", 1), {"quarter", 3}, {"year", 12}}) {
    if (name == fmt::format("this_{}", unit) || name == fmt::format("{}td", unit[0])) {
      return to_date(today, months);
    }
    if (name == fmt::format("last_{}", unit)) return of_months(now - now % months - months, months);
  }
  const std::vector<std::string_view> words = split(name, '_');
  const int count =
      words.size() == 3 && words[0] == "last" ? number_in(words[1], 4).value_or(0) : 0;
  if (count == 0) return {};
  if (words[2] == "days") return of_days(today - (count - 1), today);
  if (words[2] == "months") return of_months(now - count, count);
  return {};
}

std::optional<Period> of_calendar(std::string_view name) {
  const std::string separated = replace_all(replace_all(name, "q", "_q"), "__", "_");
  std::vector<std::string_view> words = split(separated, '_');
  if (name.starts_with('q') && words.size() == 3) words = {words[2], words[1]};
  const auto year = words[0].size() == 4 ? number_in(words[0], 4) : std::nullopt;
  if (!year || words.size() > 2) return {};
  if (words.size() == 1) return of_months(*year * 12, 12);
  const int months = words[1].starts_with('q') ? 3 : 1;
  const int position = number_in(words[1].substr(months == 3 ? 1 : 0), 2).value_or(0);
  if (position < 1 || position * months > 12) return {};
  return of_months(*year * 12 + (position - 1) * months, months);
}

std::optional<Period> of_dates(std::string_view text) {
  if (text.size() < kDateLength) return {};
  const auto first = Date::parse(text.substr(0, kDateLength));
  const auto last = Date::parse(text.substr(text.size() - kDateLength));
  if (!first || !last) return {};
  if (text.size() == kDateLength) return of_days(*first, *last);
  constexpr auto kLinks =
      std::to_array<std::string_view>({"..", "to", "/", ",", ":", "-", "–", ""});
  const std::string_view link = trim(text.substr(kDateLength, text.size() - 2 * kDateLength));
  if (std::ranges::count(kLinks, link) == 0) return {};
  return between(*first, *last);
}

}  // namespace

Date start_of_month(int number) {
  const auto date = Date::from({number / 12, number % 12 + 1, 1});
  if (!date) throw out_of_range();
  return *date;
}

Period parse_period(std::string_view text, Date today) {
  const std::string given = ascii_lower(trim(text));
  const std::string name = replace_all(replace_all(given, " ", "_"), "-", "_");
  if (const auto period = of_dates(given)) return *period;
  if (const auto period = relative(name, today)) return *period;
  if (const auto period = of_calendar(name)) return *period;
  throw Refusal("'{}' is not a period. Use {}.", excerpt(text), kPeriodForms);
}

}  // namespace erp_bridge::reports
