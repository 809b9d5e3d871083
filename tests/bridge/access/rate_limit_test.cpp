#include "bridge/access/rate_limit.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace erp_bridge {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

TEST(RateLimit, NoMinuteHoldsMoreThanTheLimitAndTheWaitIsEnough) {
  std::mt19937 random(6);
  RateLimit limit(20);
  RateLimit::Clock::time_point now;
  std::vector<RateLimit::Clock::time_point> admitted;
  const auto within = [&](seconds span) {
    return std::ranges::count_if(admitted, [&](auto time) { return now - time < span; });
  };
  int refusals = 0;
  for (int i = 0; i < 600; ++i) {
    now += milliseconds(random() % 3000);
    const int64_t events = std::uniform_int_distribution(1, 3)(random);
    if (const auto wait = limit.admit("ann", events, now)) {
      ++refusals;
      ASSERT_GT(within(seconds(61)) + events, 20);
      ASSERT_FALSE(limit.admit(std::to_string(i), 20, now));
      now += *wait;
      ASSERT_FALSE(limit.admit("ann", events, now));
    }
    admitted.insert(admitted.end(), events, now);
    ASSERT_LE(within(seconds(60)), 20);
  }
  EXPECT_GT(refusals, 50);
}

TEST(RateLimit, ZeroIsNoLimit) { EXPECT_FALSE(RateLimit(0).admit("ann", 1'000'000)); }

}  // namespace
}  // namespace erp_bridge
