#include <sys/resource.h>

#include <csignal>
#include <set>
#include <thread>

#include "tests/support/bridge.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

class TaskTools : public testing::Test {
 protected:
  Variables settings(Variables more = {}) const {
    more.insert({{"DATA_DIR", data.path()}, {"BACKEND_URL", erp.url()}});
    return more;
  }

  ScratchDir data;
  DeadPort erp;
};

TEST_F(TaskTools, WorkWhileTheErpIsReadOnlyAndDown) {
  Bridge bridge(settings());
  const Json task = bridge.call(
      "create_task", {{"title", " Call back "}, {"assignee", "Zoë"}, {"due_date", "2027-03-01"}});
  EXPECT_EQ(task["title"], "Call back");
  EXPECT_EQ(task["status"], "open");
  EXPECT_EQ(task["priority"], "medium");
  EXPECT_EQ(task["created_by"], "local-stdio");
  const Json done =
      bridge.call("update_task_status", {{"task_id", task["id"]}, {"status", "done"}});
  EXPECT_EQ(bridge.call("list_tasks", {{"assignee", "ZOË"}, {"status", "done"}}),
            Json({{"total", 1}, {"count", 1}, {"tasks", {done}}}));
}

TEST_F(TaskTools, RefuseBadArgumentsByName) {
  Bridge bridge(settings());
  for (const auto& [name, value] : Variables{{"title", "  "},
                                             {"description", std::string(10'001, 'x')},
                                             {"assignee", "M***"},
                                             {"priority", "soon"},
                                             {"due_date", "2027-02-30"}}) {
    Json arguments = {{"title", "t"}};
    arguments[name] = value;
    EXPECT_TRUE(has(bridge.error_of("create_task", arguments), name));
  }
  EXPECT_TRUE(has(bridge.error_of("update_task_status", {{"task_id", 9}, {"status", "done"}}),
                  "Task 9 was not found"));
  EXPECT_EQ(bridge.call("list_tasks")["total"], 0);
}

TEST_F(TaskTools, MaskTextOnTheWayOutAndKeepTheAssigneeUsable) {
  const Json task = Bridge(settings())
                        .call("create_task", {{"title", "Mail mia@shop.example"},
                                              {"description", "Or +32 470 12 34 67"},
                                              {"assignee", "ann@own.example"}});
  EXPECT_EQ(task["title"], "Mail m***@shop.example");
  EXPECT_EQ(task["description"], "Or ***67");
  const Json filter = {{"assignee", task["assignee"]}};
  EXPECT_EQ(Bridge(settings()).call("list_tasks", filter)["tasks"][0], task);
  const Json other = Bridge(settings({{"PII_MASKING", "off"}, {"PII_COLUMNS", "tasks.assignee"}}))
                         .call("list_tasks")["tasks"][0];
  EXPECT_EQ(other["title"], "Mail mia@shop.example");
  EXPECT_EQ(other["assignee"], "***");
}

TEST_F(TaskTools, AProtectedColleagueIsNeitherShownNorFoundByTrying) {
  for (const std::string mode : {"on", "strict"}) {
    Bridge bridge(settings(
        {{"PII_MASKING", mode}, {"PII_COLUMNS", "tasks.assignee,tasks.created_by,updated_by"}}));
    bridge.call("create_task", {{"title", "Call"}, {"assignee", "Mia"}});
    const std::string page = bridge.call("list_tasks", {{"assignee", " "}}).dump();
    EXPECT_TRUE(has(page, "Call"));
    EXPECT_FALSE(has(page, "Mia") || has(page, "local-stdio"));
    EXPECT_TRUE(has(bridge.error_of("list_tasks", {{"assignee", "Mia"}}), "cannot be filtered"));
  }
}

TEST_F(TaskTools, ALongTaskDoesNotBlockTheList) {
  Bridge bridge(settings({{"MAX_RESULT_BYTES", "1000"}}));
  bridge.call("create_task", {{"title", "short"}});
  bridge.call("create_task", {{"title", "long"}, {"description", std::string(5000, 'x')}});
  const Json page = bridge.call("list_tasks");
  EXPECT_EQ(page["tasks"][0]["description_omitted"], true);
  EXPECT_EQ(page["next_offset"], 1);
}

TEST_F(TaskTools, TheDemoKeepsItsOwnList) {
  Bridge(settings(), {"--demo"}).call("create_task", {{"title", "Play"}});
  EXPECT_EQ(Bridge(settings(), {"--demo"}).call("list_tasks")["total"], 6);
  EXPECT_EQ(Bridge(settings()).call("list_tasks")["total"], 0);
}

TEST_F(TaskTools, ProcessesShareTheStoreAndAKillLosesNothingAcknowledged) {
  std::array<std::vector<int>, 4> acknowledged;
  {
    std::vector<std::unique_ptr<Bridge>> bridges;
    std::vector<std::jthread> threads;
    for (std::vector<int>& ids : acknowledged) {
      Bridge& bridge = *bridges.emplace_back(std::make_unique<Bridge>(settings()));
      threads.emplace_back([&] {
        while (ids.size() < 20) ids.push_back(bridge.call("create_task", {{"title", "t"}})["id"]);
        for (int i = 0; i < 5; ++i) bridge.start("create_task", {{"title", "in flight"}});
        ::kill(bridge.process().id(), SIGKILL);
      });
    }
  }
  const Json list = Bridge(settings()).call("list_tasks", {{"limit", 200}});
  std::set<int> stored = pluck(list["tasks"], "id");
  EXPECT_EQ(list["total"], stored.size());
  for (const std::vector<int>& ids : acknowledged) {
    for (const int id : ids) EXPECT_EQ(stored.erase(id), 1) << id;
  }
}

// A limit on the size of files makes writes fail part-way, as a full disk does.
TEST_F(TaskTools, AFullDiskGivesAnErrorAndLosesNothing) {
  const auto usual = std::signal(SIGXFSZ, SIG_IGN);  // for the program to inherit
  Bridge bridge(settings({{"AUDIT_LOG", data / "audit.jsonl"}}));
  std::signal(SIGXFSZ, usual);
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(::prlimit(bridge.process().id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files_to(200'000);
  int created = 0;
  std::string error;
  while (error.empty() && created < 100) {
    bridge.start("create_task", {{"title", "t"}});
    const Json result = bridge.next_message()["result"];
    if (result["isError"] == true) {
      error = result["content"][0]["text"];
    } else {
      ++created;
    }
  }
  EXPECT_GT(created, 0);
  EXPECT_TRUE(has(error, "disk is not full"));
  EXPECT_EQ(bridge.call("list_tasks")["count"], created);
  limit_files_to(RLIM_INFINITY);
  EXPECT_EQ(bridge.call("create_task", {{"title", "t"}})["id"], created + 1);
}

}  // namespace
}  // namespace erp_bridge::test
