#include "backends/common/decimal.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge {
namespace {

constexpr int kMaxPlaces = 18;
constexpr int kMaxWholeDigits = 19;

__int128_t multiply(__int128_t a, __int128_t b) {
  __int128_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw Error("An amount is too large to be exact.");
  return product;
}

__int128_t power_of_ten(int exponent) {
  __int128_t power = 1;
  while (exponent-- > 0) power = multiply(power, 10);
  return power;
}

bool take_minus(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<int> take_exponent(std::string_view& text) {
  if (!text.starts_with('e') && !text.starts_with('E')) return 0;
  text.remove_prefix(1);
  const bool negative = take_minus(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || digits.size() > 3) return std::nullopt;
  int exponent = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
  return negative ? -exponent : exponent;
}

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const bool negative = take_minus(text);
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  const std::optional<int> exponent = take_exponent(text);
  if (!exponent || !text.empty() || (whole.empty() && fraction.empty())) return std::nullopt;

  Units units = 0;
  int64_t place = -std::ssize(whole) - *exponent;  // of the last digit taken; tenths are 1
  for (const std::string_view digits : {whole, fraction}) {
    for (size_t i = 0; i < digits.size() && place < kMaxPlaces; ++i) {
      if (++place <= -kMaxWholeDigits && digits[i] != '0') return std::nullopt;
      units = units * 10 + (digits[i] - '0');
    }
  }
  if (place < 0 && units != 0) units *= power_of_ten(static_cast<int>(-place));
  return Decimal(negative ? -units : units,
                 static_cast<int>(std::clamp<int64_t>(place, 0, kMaxPlaces)));
}

std::optional<Decimal> Decimal::from_double(double value) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
  return parse({text.data(), end});
}

Decimal Decimal::rounded(int places) const {
  if (places >= places_) return {multiply(units_, power_of_ten(places - places_)), places};
  const Units divisor = power_of_ten(places_ - places);
  const Units half = is_negative() ? -divisor / 2 : divisor / 2;
  return {(units_ + half) / divisor, places};
}

Decimal Decimal::without_trailing_zeros() const {
  Decimal shorter = *this;
  for (; shorter.places_ > 0 && shorter.units_ % 10 == 0; --shorter.places_) shorter.units_ /= 10;
  return shorter;
}

std::optional<int64_t> Decimal::to_integer() const {
  const Decimal whole = without_trailing_zeros();
  if (whole.places_ > 0 || whole.units_ > INT64_MAX || whole.units_ < INT64_MIN) {
    return std::nullopt;
  }
  return static_cast<int64_t>(whole.units_);
}

std::string Decimal::to_string() const {
  std::string text;
  Units rest = is_negative() ? -units_ : units_;
  for (int place = places_; rest > 0 || place >= 0; --place, rest /= 10) {
    if (place == 0 && places_ > 0) text += '.';
    text += static_cast<char>('0' + rest % 10);
  }
  if (is_negative()) text += '-';
  std::ranges::reverse(text);
  return text;
}

Decimal Decimal::operator+(const Decimal& other) const {
  const int places = std::max(places_, other.places_);
  Units sum = 0;
  if (__builtin_add_overflow(rounded(places).units_, other.rounded(places).units_, &sum)) {
    throw Error("A total is too large to be exact.");
  }
  return {sum, places};
}

Decimal Decimal::operator*(const Decimal& other) const {
  const Decimal product(multiply(units_, other.units_), places_ + other.places_);
  return product.rounded(std::min(product.places_, kMaxPlaces));
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const {
  return (*this - other).units_ <=> 0;
}

}  // namespace erp_bridge
