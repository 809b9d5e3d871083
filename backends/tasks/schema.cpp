#include "backends/tasks/schema.h"

#include <array>

namespace erp_bridge::tasks {
namespace {

// task_counts spares a page the counting of all that match. Triggers keep it, so that it stays
// right when somebody deletes rows by hand.
constexpr std::array<std::string_view, 1> kSqlite = {R"(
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

// Here task_counts is a view: a row of counts would make the replicas' writes wait for each other.
constexpr std::array<std::string_view, 1> kPostgres = {R"(
  CREATE TABLE tasks (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    title TEXT NOT NULL, description TEXT, status TEXT NOT NULL, priority TEXT NOT NULL,
    assignee TEXT, assignee_key TEXT NOT NULL, due_date TEXT,
    created_at TEXT NOT NULL, created_by TEXT NOT NULL,
    updated_at TEXT NOT NULL, updated_by TEXT NOT NULL);
  CREATE INDEX tasks_by_status ON tasks (status, id);
  CREATE INDEX tasks_by_assignee ON tasks (assignee_key, id);
  CREATE VIEW task_counts AS SELECT assignee_key, status, 1 AS tasks FROM tasks;
)"};

}  // namespace

const state::Schema& task_schema() {
  static constexpr state::Schema kSchema{"tasks", "the task list", kSqlite, kPostgres};
  return kSchema;
}

}  // namespace erp_bridge::tasks
