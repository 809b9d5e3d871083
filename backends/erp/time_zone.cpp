#include "backends/erp/time_zone.h"

#include <date/tz.h>

#include <ctime>
#include <sstream>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::erp {

namespace chrono = std::chrono;

Moment now() { return chrono::floor<chrono::seconds>(chrono::system_clock::now()); }

std::optional<Moment> parse_moment(std::string_view text) {
  std::istringstream in{std::string(text)};
  Moment moment;
  return date::from_stream(in, "%F %T", moment) ? std::optional(moment) : std::nullopt;
}

std::string to_string(Moment moment) { return date::format("%F %T", moment); }

Date day_in(const std::string& zone, Moment moment) {
  if (zone.empty()) {
    const std::time_t time = moment.time_since_epoch().count();
    std::tm local{};
    localtime_r(&time, &local);
    moment += chrono::seconds(local.tm_gmtoff);
  } else {
    try {
      moment += date::locate_zone(zone)->get_info(moment).offset;
    } catch (const std::runtime_error&) {
      throw Error(
          "The time zone '{}' is unknown here; set COMPANY_TIME_ZONE to a name such as "
          "Europe/Brussels, and check that tzdata is installed.",
          excerpt(zone));
    }
  }
  return Date() + static_cast<int>(chrono::floor<chrono::days>(moment).time_since_epoch().count());
}

Date company_day(const std::optional<std::string>& setting, const std::string& erps_own) {
  return day_in(setting.value_or(erps_own), now());
}

}  // namespace erp_bridge::erp
