#include "backends/tasks/store.h"

#include <sqlite3.h>

#include <algorithm>
#include <random>

#include "backends/common/codec.h"
#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"

namespace erp_bridge::tasks {
namespace {

using test::has;
using test::message_of;

class TaskStore : public testing::Test {
 protected:
  void by_hand(const std::string& sql) const {
    sqlite::Database(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE).execute(sql);
  }

  test::ScratchDir folder;
  std::filesystem::path file = folder / "tasks.db";
  Store store{{folder.path()}};
};

TEST_F(TaskStore, OpensFormatOne) {
  by_hand(test::contents_of(test::project_dir() / "tests/backends/tasks/format_1.sql"));
  EXPECT_EQ(encode(store.list({.assignee = "INES"}).tasks),
            R"([{"id":7,"title":"Order jute bags","description":"Two hundred",)"
            R"("status":"in_progress","priority":"high","assignee":"Inès","due_date":"2027-02-01",)"
            R"("created_at":"2027-01-02T09:00:00.000Z","created_by":"ann",)"
            R"("updated_at":"2027-01-03T10:30:00.000Z","updated_by":"bob"}])");
  EXPECT_EQ(store.create({.title = "Next"}, "ann").id, 8);
}

TEST_F(TaskStore, RecordsWhoChangedATaskButNotARepeat) {
  const Task created = store.create({.title = "Call"}, "ann");
  const Task done = store.set_status({created.id, Status::kDone}, "bob");
  EXPECT_EQ(done.created_by, "ann");
  EXPECT_EQ(done.updated_by, "bob");
  EXPECT_GE(done.updated_at, created.created_at);
  EXPECT_EQ(encode(store.set_status({created.id, Status::kDone}, "eve")), encode(done));
}

TEST_F(TaskStore, AgreesWithAListInMemory) {
  const std::vector<std::string> people = {"Inès", "INES", " ines ", "Bob", "b%", "' OR 1 --", ""};
  std::mt19937 random(4);
  const auto any_status = [&] { return static_cast<Status>(random() % 4); };
  std::vector<Task> model;  // newest first
  for (int step = 0; step < 150; ++step) {
    if (model.empty() || random() % 2 == 0) {
      const std::string& person = people[random() % people.size()];
      model.insert(model.begin(), {.id = store.create({.title = "t", .assignee = person}, "u").id,
                                   .assignee = person});
    } else {
      Task& task = model[random() % model.size()];
      task.status = any_status();
      store.set_status({task.id, task.status}, "u");
    }
    TaskQuery query{.limit = static_cast<int64_t>(1 + random() % 9),
                    .offset = static_cast<int64_t>(random() % (model.size() / 2 + 1))};
    if (random() % 2 == 0) query.status = any_status();
    if (random() % 2 == 0) query.assignee = people[random() % (people.size() - 1)];
    int64_t total = 0;
    std::vector<int64_t> expected;
    for (const Task& task : model) {
      if (query.status && task.status != query.status) continue;
      if (query.assignee && fold(trim(*task.assignee)) != fold(trim(*query.assignee))) continue;
      if (total++ >= query.offset && std::ssize(expected) < query.limit) {
        expected.push_back(task.id);
      }
    }
    const TaskSlice slice = store.list(query);
    std::vector<int64_t> ids(slice.tasks.size());
    std::ranges::transform(slice.tasks, ids.begin(), &Task::id);
    ASSERT_EQ(slice.total, total) << encode(query);
    ASSERT_EQ(ids, expected) << encode(query);
  }
}

TEST_F(TaskStore, RowsDeletedByHandLeaveTheTotalRightAndTheirIdsUnused) {
  store.create({.title = "a"}, "u");
  store.create({.title = "b"}, "u");
  by_hand("DELETE FROM tasks WHERE id = 2");
  EXPECT_EQ(store.list({}).total, 1);
  EXPECT_EQ(store.create({.title = "c"}, "u").id, 3);
}

TEST_F(TaskStore, StopsOnceANewerReleaseHasMigratedTheFile) {
  store.create({.title = "a"}, "u");
  by_hand("PRAGMA user_version = 99");
  EXPECT_TRUE(has(message_of([&] { store.create({.title = "b"}, "u"); }), "newer erp-bridge"));
  by_hand("PRAGMA user_version = 1");
  EXPECT_EQ(store.list({}).total, 1);
}

TEST_F(TaskStore, DoesNotWriteIntoADeletedFile) {
  store.create({.title = "a"}, "u");
  std::filesystem::remove_all(folder.path());
  store.create({.title = "b"}, "u");
  EXPECT_EQ(Store({folder.path()}).list({}).tasks.at(0).title, "b");
}

TEST_F(TaskStore, LeavesADamagedFileAlone) {
  const std::string junk(5000, 'x');
  folder.write("tasks.db", junk);
  EXPECT_TRUE(has(message_of([&] { store.create({.title = "a"}, "u"); }), "restore it"));
  EXPECT_EQ(test::contents_of(file), junk);
}

}  // namespace
}  // namespace erp_bridge::tasks
