#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "backends/common/date.h"

namespace erp_bridge::erp {

using Moment = std::chrono::sys_seconds;

Moment now();

// Exactly "YYYY-MM-DD HH:MM:SS", in UTC.
std::optional<Moment> parse_moment(std::string_view text);
std::string to_string(Moment moment);

// The day that it is then in `zone`: an IANA name, or empty for this machine's.
// Throws Error for a name that this machine does not know.
Date day_in(const std::string& zone, Moment moment);

// Today for the company: in the zone that the user has set, or else in the ERP's own.
Date company_day(const std::optional<std::string>& setting, const std::string& erps_own = "");

}  // namespace erp_bridge::erp
