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

}  // namespace erp_bridge::erp
