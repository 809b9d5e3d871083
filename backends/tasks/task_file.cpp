#include "backends/tasks/task_file.h"

#include <sqlite3.h>

#include <array>

namespace erp_bridge::tasks {
namespace {

// A store's format is the number of these that it has had. Add to the end, and never edit one
// that has been released.
//
// task_counts spares a page the counting of all that match. Triggers keep it, so that it stays
// right when somebody deletes rows by hand.
constexpr std::array<std::string_view, 1> kMigrations = {R"(
  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    description TEXT,
    status TEXT NOT NULL,
    priority TEXT NOT NULL,
    assignee TEXT,
    assignee_key TEXT NOT NULL,
    due_date TEXT,
    created_at TEXT NOT NULL,
    created_by TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    updated_by TEXT NOT NULL);
  CREATE INDEX tasks_by_id ON tasks (id);  -- far fewer pages to skip than the table has
  CREATE INDEX tasks_by_status ON tasks (status);
  CREATE INDEX tasks_by_assignee ON tasks (assignee_key);
  CREATE INDEX tasks_by_assignee_and_status ON tasks (assignee_key, status);

  CREATE TABLE task_counts (
    assignee_key TEXT NOT NULL,
    status TEXT NOT NULL,
    tasks INTEGER NOT NULL,
    PRIMARY KEY (assignee_key, status)) WITHOUT ROWID;
  CREATE TRIGGER task_added AFTER INSERT ON tasks BEGIN
    INSERT INTO task_counts VALUES (new.assignee_key, new.status, 1)
      ON CONFLICT DO UPDATE SET tasks = tasks + 1;
  END;
  CREATE TRIGGER task_changed AFTER UPDATE OF assignee_key, status ON tasks BEGIN
    INSERT INTO task_counts VALUES (old.assignee_key, old.status, -1), (new.assignee_key, new.status, 1)
      ON CONFLICT DO UPDATE SET tasks = tasks + excluded.tasks;
  END;
  CREATE TRIGGER task_deleted AFTER DELETE ON tasks BEGIN
    UPDATE task_counts SET tasks = tasks - 1
      WHERE assignee_key = old.assignee_key AND status = old.status;
  END;
)"};

// Writes to a file that has been deleted or replaced would succeed, and be lost.
bool has_moved(const sqlite::Database& database) {
  int moved = 0;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

}  // namespace

void TaskFile::transact(Access access, const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  try {
    open_if_needed();
    statement(access == Access::kWrite ? "BEGIN IMMEDIATE" : "BEGIN").run();
    // A later release may have migrated the file since it was opened.
    sqlite::check_format(*database_, kMigrations.size());
    work();
    statement("COMMIT").run();
  } catch (const sqlite::Failure& failure) {
    close();
    throw explain(failure);
  } catch (...) {
    close();
    throw;
  }
}

sqlite::Statement& TaskFile::statement(const std::string& sql) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) found = statements_.emplace(sql, database_->prepare(sql)).first;
  return found->second;
}

void TaskFile::open_if_needed() {
  if (database_ && !has_moved(*database_)) return;
  close();
  database_ = sqlite::open_store(file_, kMigrations);
  database_->execute("PRAGMA synchronous = FULL");
}

// This also rolls back.
void TaskFile::close() {
  statements_.clear();
  database_.reset();
}

Error TaskFile::explain(const sqlite::Failure& failure) const {
  const auto fix = [&]() -> std::string_view {
    switch (failure.code) {
      case SQLITE_FULL:
      case SQLITE_IOERR: return "check that its disk is not full, and try again";
      case SQLITE_BUSY: return "another program is holding it; close that, and try again";
      case SQLITE_CANTOPEN:
      case SQLITE_READONLY: return "check the permissions of the file and of DATA_DIR";
      default: return "restore it from a backup, or move it away to start an empty list";
    }
  };
  return Error("Cannot use the task list {} ({}): {}.", file_.string(), failure.what(), fix());
}

}  // namespace erp_bridge::tasks
