#include "backends/common/decimal.h"

#include <random>

#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

Decimal number(std::string_view text) { return Decimal::parse(text).value(); }

TEST(Decimal, KeepsItsDigits) {
  for (const char* text : {"0", "605.00", "-0.0475", "90.0000", "9223372036854775807.99"}) {
    EXPECT_EQ(number(text).to_string(), text);
  }
  EXPECT_EQ(number("1E+2").to_string(), "100");
  EXPECT_EQ(number("2.5e-3").to_string(), "0.0025");
  EXPECT_EQ(number("-0.00").to_string(), "0.00");
  EXPECT_EQ(number("0.047500000000000000693889").to_string(), "0.047500000000000000");
  EXPECT_TRUE(number("1e-300").is_zero());
}

TEST(Decimal, RefusesWhatIsNotANumber) {
  for (const char* text :
       {"", "-", ".", "1,5", "1.2.3", "NaN", "1e", "1e30", " 1", "0x10", "10000000000000000000"}) {
    EXPECT_FALSE(Decimal::parse(text)) << text;
  }
}

TEST(Decimal, RoundsHalvesAwayFromZero) {
  EXPECT_EQ(number("2.675").rounded(2).to_string(), "2.68");
  EXPECT_EQ(number("-2.675").rounded(2).to_string(), "-2.68");
  EXPECT_EQ(number("-0.004").rounded(2).to_string(), "0.00");
  EXPECT_EQ(number("48400.5").rounded(0).to_string(), "48401");
  EXPECT_EQ(number("250").rounded(2).to_string(), "250.00");
}

TEST(Decimal, AddsWithoutDrift) {
  Decimal sum;
  for (int i = 0; i < 1000; ++i) sum += Decimal::from_double(0.1).value();
  EXPECT_EQ(sum.to_string(), "100.0");
  EXPECT_EQ((number("1000") * number("0.0475")).to_string(), "47.5000");
}

TEST(Decimal, FailsRatherThanOverflow) {
  const Decimal huge = number("9000000000000000000.000000000000000001");
  EXPECT_THROW(huge * huge, Error);
}

TEST(Decimal, AgreesWithWholeCents) {
  std::mt19937_64 random(1);
  std::uniform_int_distribution<int64_t> cents(-1'000'000'000'000, 1'000'000'000'000);
  const auto amount = [](int64_t value) { return Decimal(value) * number("0.01"); };
  for (int i = 0; i < 2000; ++i) {
    const int64_t a = cents(random);
    const int64_t b = cents(random);
    ASSERT_EQ(amount(a) + amount(b), amount(a + b));
    ASSERT_EQ(amount(a) < amount(b), a < b);
    ASSERT_EQ(number(amount(a).to_string()), amount(a));
    ASSERT_EQ(Decimal::from_double(static_cast<double>(a) / 100), amount(a));
  }
}

}  // namespace
}  // namespace erp_bridge
