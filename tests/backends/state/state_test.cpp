// One suite for both places that state can live in.

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <barrier>
#include <thread>

#include "backends/state/confirmations.h"
#include "backends/state/postgres_session.h"
#include "backends/tasks/store.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"
#include "tests/support/process.h"

namespace erp_bridge::state {
namespace {

using test::has;
using test::message_of;

std::vector<Row> by_hand(const std::string& url, const std::string& sql) {
  const Deadline deadline({60});
  return PostgresSession(sql::DatabaseUrl::parse(url), deadline).run(sql, {}, deadline);
}

// Runs `work` on eight threads that start together.
void race(const std::function<void()>& work) {
  constexpr int kThreads = 8;
  std::barrier start(kThreads);
  std::array<std::jthread, kThreads> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      start.arrive_and_wait();
      work();
    });
  }
}

class State : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (!GetParam()) return;
    if (server.empty()) GTEST_SKIP() << "no PostgreSQL is running; scripts/test.sh starts one";
    by_hand(server, "CREATE DATABASE " + name);
    location.url = sql::DatabaseUrl::parse(server + "/" + name);
  }
  void TearDown() override {
    if (!location.url.empty()) by_hand(server, "DROP DATABASE " + name + " (FORCE)");
  }

  std::string server = test::variable("TEST_POSTGRES_URL");
  std::string name = fmt::format("state_{}", ::getpid());
  test::ScratchDir folder;
  Location location{folder.path()};
};

class PostgresState : public State {};

std::string place(const testing::TestParamInfo<bool>& each) {
  return each.param ? "postgres" : "sqlite";
}
INSTANTIATE_TEST_SUITE_P(, State, testing::Bool(), place);
INSTANTIATE_TEST_SUITE_P(, PostgresState, testing::Values(true), place);

TEST_P(State, OfManyWhoSpendAConfirmationAtOnceOneSucceeds) {
  for (int round = 0; round < 5; ++round) {
    const std::string token = Confirmations(location).issue("request", "plan");
    std::atomic<int> spent = 0;
    race([&] {
      try {
        Confirmations(location).spend(token, "request", "plan");
        ++spent;
      } catch (const Refusal& refusal) {
        EXPECT_TRUE(has(refusal.what(), "already been used"));
      }
    });
    EXPECT_EQ(spent, 1);
  }
}

TEST_P(State, AConfirmationIsBoundAndExpires) {
  Confirmations store(location);
  const std::string token = store.issue("ann", "plan");
  EXPECT_TRUE(has(message_of([&] { store.spend(token, "bob", "plan"); }), "was not given"));
  EXPECT_TRUE(has(message_of([&] { store.spend(token + "0", "ann", "plan"); }), "was not given"));
  EXPECT_TRUE(has(message_of([&] { store.spend(token, "ann", "dearer"); }), "has changed"));
  store.check(token, "ann");
  store.spend(token, "ann", "plan");
  EXPECT_THROW(store.check(token, "ann"), Refusal);

  const std::string old = Confirmations(location, {}).issue("ann", "plan");
  EXPECT_TRUE(has(message_of([&] { store.spend(old, "ann", "plan"); }), "expired"));
}

TEST_P(State, ReplicasThatStartTogetherShareOneTaskList) {
  race([&] { tasks::Store(location).create({.title = "It's \\ $1", .assignee = "Inès"}, "ann"); });
  tasks::Store store(location);
  EXPECT_EQ(store.set_status({2, tasks::Status::kDone}, "bob").updated_by, "bob");
  const auto open =
      store.list({.status = tasks::Status::kOpen, .assignee = "INES", .limit = 2, .offset = 5});
  EXPECT_EQ(open.total, 7);
  ASSERT_EQ(open.tasks.size(), 2);
  EXPECT_EQ(open.tasks[0].id, 3);
  EXPECT_EQ(open.tasks[1].id, 1);
  EXPECT_EQ(open.tasks[1].title, "It's \\ $1");
  EXPECT_EQ(open.tasks[1].description, std::nullopt);
}

TEST_P(PostgresState, OutlivesItsConnectionsAndStopsAtANewerFormat) {
  tasks::Store store(location);
  store.create({.title = "a"}, "ann");
  by_hand(server, fmt::format("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                              "WHERE datname = '{}'",
                              name));
  store.create({.title = "b"}, "ann");
  EXPECT_THROW(store.create({.title = std::string("c\0d", 3)}, "ann"), Refusal);
  EXPECT_EQ(store.list({}).total, 2);
  by_hand(server + "/" + name, "UPDATE erp_bridge.formats SET version = 99");
  EXPECT_TRUE(has(message_of([&] { store.list({}); }), "newer erp-bridge"));
}

TEST(StateUrl, AServerThatIsDownIsNamedWithoutItsPassword) {
  const test::DeadPort dead;
  const test::Finished doctor = test::run(
      {{"doctor"},
       {{"BACKEND_URL", dead.url()},
        {"STATE_URL", fmt::format("postgresql://ann:Sesame-77@127.0.0.1:{}/s", dead.port())}}});
  EXPECT_TRUE(has(doctor.output, "check STATE_URL"));
  EXPECT_FALSE(has(doctor.output + doctor.errors, "Sesame-77"));
}

}  // namespace
}  // namespace erp_bridge::state
