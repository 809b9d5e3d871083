#include "backends/sql/pool.h"

#include <gtest/gtest.h>

#include <list>

#include "tests/support/checks.h"

namespace erp_bridge::sql {
namespace {

struct Toy {
  static bool is_reusable() { return true; }
};

TEST(Pool, LendsMoreThanUsualWhileAllAreHeldButKeepsOnlyTheUsual) {
  Pool<Toy> pool({.usual = 2, .most = 4});
  const Deadline deadline({30});
  std::list<Pool<Toy>::Lease> leases;
  while (leases.size() < 4)
    leases.emplace_back(pool, deadline).connection = std::make_unique<Toy>();
  EXPECT_TRUE(test::has(test::message_of([&] { leases.emplace_back(pool, Deadline({0.1})); }),
                        "timed out"));
  leases.clear();
  for (const bool was_kept : {true, true, false}) {
    EXPECT_EQ(leases.emplace_back(pool, deadline).connection != nullptr, was_kept);
  }
}

}  // namespace
}  // namespace erp_bridge::sql
