#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace erp_bridge {

// A calendar day, with no time zone.
class Date {
 public:
  struct Parts {
    int year = 0;
    int month = 0;
    int day = 0;
  };

  Date() = default;

  // Empty for a day that does not exist, or outside the years 1 to 9999.
  static std::optional<Date> from(Parts parts);

  // Exactly YYYY-MM-DD.
  static std::optional<Date> parse(std::string_view text);

  // In this machine's time zone.
  static Date today();

  Parts parts() const;
  std::string to_string() const;

  Date operator+(int days) const { return Date(days_ + days); }
  Date operator-(int days) const { return Date(days_ - days); }
  int operator-(Date other) const { return days_ - other.days_; }
  auto operator<=>(const Date&) const = default;

 private:
  explicit Date(int days) : days_(days) {}

  int days_ = 0;  // since 1970-01-01
};

// Counted from January of the year 0.
int month_number(Date date);

// The present moment in UTC, as 2027-01-31T09:30:00.250Z.
std::string timestamp_now();

}  // namespace erp_bridge
