#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace erp_bridge {

// An exact decimal number that remembers its decimal places: 605.00 equals 605 but prints with
// both zeros. Arithmetic throws Error rather than overflow.
class Decimal {
 public:
  Decimal() = default;
  explicit Decimal(int64_t whole) : units_(whole) {}

  // Takes JSON's number forms. Up to 19 digits before the point; those past the 18th place after
  // it are dropped.
  static std::optional<Decimal> parse(std::string_view text);

  // The shortest decimal that gives this double back, so 0.1 is exactly 0.1.
  static std::optional<Decimal> from_double(double value);

  // With exactly this many places; halves go away from zero, as in bookkeeping.
  Decimal rounded(int places) const;
  Decimal without_trailing_zeros() const;

  bool is_zero() const { return units_ == 0; }
  bool is_negative() const { return units_ < 0; }
  std::optional<int64_t> to_integer() const;
  std::string to_string() const;

  Decimal operator-() const { return {-units_, places_}; }
  Decimal operator+(const Decimal& other) const;
  Decimal operator-(const Decimal& other) const { return *this + -other; }
  Decimal operator*(const Decimal& other) const;
  Decimal& operator+=(const Decimal& other) { return *this = *this + other; }
  std::strong_ordering operator<=>(const Decimal& other) const;
  bool operator==(const Decimal& other) const { return (*this <=> other) == 0; }

 private:
  using Units = __int128_t;
  Decimal(Units units, int places) : units_(units), places_(places) {}

  Units units_ = 0;
  int places_ = 0;
};

}  // namespace erp_bridge
