#include "backends/common/text.h"
#include "backends/reports/period.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

using namespace reports;

std::optional<Period> parsed(std::string_view text, Date today) {
  return unless_refused([&] { return parse_period(text, today); });
}

std::string written(Days days) { return days.first.to_string() + ".." + days.last.to_string(); }

}  // namespace

// The input is a period, and perhaps @ and the day on which it is asked for.
void check(std::string_view input) {
  const std::vector<std::string_view> parts = split(input, '@');
  const Date today = Date::parse(parts.back()).value_or(Date::from({2024, 2, 29}).value());
  const auto period = parsed(parts.front(), today);
  const auto day = Date::parse(parts.front());
  if (day && day->parts().year >= 1900 && day->parts().year <= 2999) {
    require(period && period->days == Days{*day, *day}, "a day is a period");
  }
  if (!period) return;
  const auto [days, previous] = *period;
  const std::string seen = written(days) + " after " + written(previous);
  require(days.first <= days.last && previous.first <= previous.last, "both have days", seen);
  require(Date::parse(previous.first.to_string()) && Date::parse((days.last + 1).to_string()),
          "the bounds that go into SQL are dates", seen);
  require(previous.last < days.first, "the previous period is earlier", seen);
  require(previous.last + 1 == days.first || days.last == today,
          "only a period to date has a gap before it", seen);
  constexpr int kMonthsDifferBy = 5;  // days, over any run of them
  require(std::abs((days.last - days.first) - (previous.last - previous.first)) <= kMonthsDifferBy,
          "both are about as long", seen);
  const auto again = parsed(written(days), today);
  require(again && again->days == days, "a period's dates give the same days", seen);
  const auto shouted = parsed(ascii_upper(parts.front()), today);
  require(shouted && shouted->days == days, "case does not matter", seen);
}

}  // namespace erp_bridge::fuzz
