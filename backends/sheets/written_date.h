#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backends/common/date.h"

namespace erp_bridge::sheets {

// A date as people write one, perhaps with a time: 2024-01-31, 31/01/2024,
// 1/31/2024 9:30 PM, 31.01.2024, 31. März 2024, January 31, 2024, 31-Jan-24.
struct WrittenDate {
  // The two readings of 01/02/2024. They are equal where the form leaves no doubt, and one is
  // missing where its day does not exist.
  std::optional<Date> day_first;
  std::optional<Date> month_first;
  std::string time;  // T21:30:00 and any zone, or nothing

  static std::optional<WrittenDate> parse(std::string_view text);

  bool is_ambiguous() const { return day_first && month_first && day_first != month_first; }
  std::string to_iso(bool prefer_day_first) const;
};

// 05/01/26, which can be read in three ways.
bool has_short_year(std::string_view text);

// 09:30:00. The hours may pass 24.
std::string clock_time(int64_t seconds);

}  // namespace erp_bridge::sheets
