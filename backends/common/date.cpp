#include "backends/common/date.h"

#include <fmt/compile.h>

#include <chrono>
#include <ctime>

#include "backends/common/text.h"

namespace erp_bridge {

namespace chrono = std::chrono;

std::optional<Date> Date::from(Parts parts) {
  const bool in_range = parts.year >= 1 && parts.year <= 9999 && parts.month >= 1 &&
                        parts.month <= 12 && parts.day >= 1 && parts.day <= 31;
  const chrono::year_month_day day = chrono::year(parts.year) / parts.month / parts.day;
  if (!in_range || !day.ok()) return std::nullopt;
  return Date(static_cast<int>(chrono::sys_days(day).time_since_epoch().count()));
}

std::optional<Date> Date::parse(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto number = [](std::string_view digits) {
    int value = 0;
    for (const char digit : digits) {
      if (!is_digit(digit)) return 0;
      value = value * 10 + (digit - '0');
    }
    return value;
  };
  return from({number(text.substr(0, 4)), number(text.substr(5, 2)), number(text.substr(8))});
}

Date Date::today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return from({local.tm_year + 1900, local.tm_mon + 1, local.tm_mday}).value();
}

Date::Parts Date::parts() const {
  const chrono::year_month_day day{chrono::sys_days(chrono::days(days_))};
  return {static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
          static_cast<int>(static_cast<unsigned>(day.day()))};
}

std::string Date::to_string() const {
  const auto [year, month, day] = parts();
  return fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}"), year, month, day);
}

int month_number(Date date) { return date.parts().year * 12 + date.parts().month - 1; }

std::string timestamp_now() {
  const auto now = chrono::floor<chrono::milliseconds>(chrono::system_clock::now());
  const auto midnight = chrono::floor<chrono::days>(now);
  const chrono::hh_mm_ss time(now - midnight);
  const Date day = Date() + static_cast<int>(midnight.time_since_epoch().count());
  return fmt::format(FMT_COMPILE("{}T{:02}:{:02}:{:02}.{:03}Z"), day.to_string(),
                     time.hours().count(), time.minutes().count(), time.seconds().count(),
                     time.subseconds().count());
}

}  // namespace erp_bridge
