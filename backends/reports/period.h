#pragma once

#include <string_view>

#include "backends/common/date.h"

namespace erp_bridge::reports {

// Both days are in it.
struct Days {
  Date first;
  Date last;

  bool operator==(const Days&) const = default;
};

struct Period {
  Days days;
  // The one before it. If `days` runs to date, as ytd does, this stops at the same point.
  Days previous;
};

inline constexpr std::string_view kPeriodForms =
    "last_month, last_30_days, ytd, a month (2026-03), a quarter (2026-Q1), a year (2026), two "
    "dates (2026-03-01..2026-03-15), today, yesterday, or this_ or last_ week, month, quarter or "
    "year";

// Throws Refusal.
Period parse_period(std::string_view text, Date today);

// Takes a month_number(). Throws Refusal.
Date start_of_month(int number);

}  // namespace erp_bridge::reports
