// The SQL here keeps to what SQLite and PostgreSQL have in common.

#include "backends/tasks/store.h"

#include <algorithm>

#include "backends/common/text.h"
#include "backends/tasks/demo_tasks.h"

namespace erp_bridge::tasks {
namespace {

using Access = TaskFile::Access;

constexpr std::string_view kColumns =
    "id, title, description, status, priority, assignee, due_date, created_at, created_by, "
    "updated_at, updated_by";

template <NamedEnum E>
E named(std::string_view name) {
  constexpr auto kNames = enum_names(E{});
  const auto found = std::ranges::find(kNames, name);
  if (found == kNames.end()) {
    throw Error("A stored task has a value that is none of {}; correct it.", join(kNames));
  }
  return static_cast<E>(found - kNames.begin());
}

// The statement yields kColumns.
std::vector<Task> tasks_of(sqlite::Statement& rows) {
  std::vector<Task> tasks;
  while (rows.step()) {
    tasks.push_back({.id = rows.integer(0),
                     .title = std::string(rows.text(1)),
                     .description = rows.optional_text(2),
                     .status = named<Status>(rows.text(3)),
                     .priority = named<Priority>(rows.text(4)),
                     .assignee = rows.optional_text(5),
                     .due_date = Date::parse(rows.text(6)),
                     .created_at = std::string(rows.text(7)),
                     .created_by = std::string(rows.text(8)),
                     .updated_at = std::string(rows.text(9)),
                     .updated_by = std::string(rows.text(10))});
  }
  return tasks;
}

std::optional<std::string> unless_blank(const std::optional<std::string>& text) {
  if (!text || trim(*text).empty()) return std::nullopt;
  return std::string(trim(*text));
}

std::string key_of(const std::optional<std::string>& assignee) {
  return fold(trim(assignee.value_or("")));
}

Task insert(TaskFile& file, const NewTask& task, Status status, std::string_view user) {
  static const std::string sql = fmt::format(
      "INSERT INTO tasks (title, description, status, priority, assignee, assignee_key, due_date, "
      "created_at, created_by, updated_at, updated_by) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $8, $9) RETURNING {}",
      kColumns);
  const auto due = task.due_date ? std::optional(task.due_date->to_string()) : std::nullopt;
  return tasks_of(file.statement(sql).bind(trim(task.title), unless_blank(task.description),
                                           name_of(status), name_of(task.priority),
                                           unless_blank(task.assignee), key_of(task.assignee), due,
                                           timestamp_now(), user))
      .at(0);
}

// The tasks that a query matches, on `tasks` and on `task_counts` alike.
class Filter {
 public:
  explicit Filter(const TaskQuery& query) {
    if (query.status) add("status", std::string(name_of(*query.status)));
    if (unless_blank(query.assignee)) add("assignee_key", key_of(query.assignee));
  }

  int64_t count(TaskFile& file) const {
    sqlite::Statement& sum =
        bound(file, "SELECT coalesce(sum(tasks), 0) FROM task_counts" + where_);
    sum.step();
    const int64_t total = sum.integer(0);
    sum.reset();
    return total;
  }

  // `limit` tasks, after skipping `offset` from the end that `direction` starts at.
  std::vector<Task> page(TaskFile& file, std::string_view direction, int64_t limit,
                         int64_t offset) const {
    const int next = static_cast<int>(values_.size()) + 1;
    sqlite::Statement& rows =
        bound(file, fmt::format("SELECT {} FROM tasks WHERE id IN (SELECT id FROM tasks{} ORDER BY "
                                "id {} LIMIT ${} OFFSET ${}) ORDER BY id DESC",
                                kColumns, where_, direction, next, next + 1));
    rows.bind_at(next, limit);
    rows.bind_at(next + 1, offset);
    return tasks_of(rows);
  }

 private:
  void add(std::string_view column, std::string value) {
    values_.push_back(std::move(value));
    where_ += fmt::format(" {} {} = ${}", where_.empty() ? "WHERE" : "AND", column, values_.size());
  }

  sqlite::Statement& bound(TaskFile& file, const std::string& sql) const {
    sqlite::Statement& statement = file.statement(sql);
    int index = 0;
    for (const std::string& value : values_) statement.bind_at(++index, value);
    return statement;
  }

  std::string where_;
  std::vector<std::string> values_;
};

}  // namespace

Task Store::create(const NewTask& task, std::string_view user) {
  if (trim(task.title).empty()) throw Refusal("Invalid arguments: 'title' must not be blank.");
  if (task.assignee && task.assignee->find("***") != std::string::npos) {
    throw Refusal("Invalid arguments: 'assignee' is a masked value; ask the user for the name.");
  }
  add_demo_tasks_once();
  Task created;
  writer_.transact(Access::kWrite, [&] { created = insert(writer_, task, Status::kOpen, user); });
  return created;
}

TaskSlice Store::list(const TaskQuery& query) {
  add_demo_tasks_once();
  const Filter filter(query);
  TaskSlice slice;
  reader_.transact(Access::kRead, [&] {
    slice.total = filter.count(reader_);
    if (query.offset >= slice.total) return;
    const int64_t limit = std::min(query.limit, slice.total - query.offset);
    // Skipping takes time, so a page is reached from the nearer end.
    const int64_t older = slice.total - query.offset - limit;
    slice.tasks = older < query.offset ? filter.page(reader_, "ASC", limit, older)
                                       : filter.page(reader_, "DESC", limit, query.offset);
  });
  return slice;
}

Task Store::set_status(const StatusChange& change, std::string_view user) {
  static const std::string select = fmt::format("SELECT {} FROM tasks WHERE id = $1", kColumns);
  add_demo_tasks_once();
  std::vector<Task> found;
  writer_.transact(Access::kWrite, [&] {
    writer_
        .statement(
            "UPDATE tasks SET status = $1, updated_at = $2, updated_by = $3 "
            "WHERE id = $4 AND status <> $1")
        .bind(name_of(change.status), timestamp_now(), user, change.task_id)
        .run();
    found = tasks_of(writer_.statement(select).bind(change.task_id));
  });
  if (found.empty()) {
    throw Refusal("Task {} was not found; take task_id from a result of list_tasks.",
                  change.task_id);
  }
  return std::move(found.front());
}

void Store::add_demo_tasks_once() {
  if (start_ == Start::kEmpty) return;
  const std::lock_guard lock(start_mutex_);
  if (started_) return;
  writer_.transact(Access::kWrite, [&] {
    if (Filter({}).count(writer_) > 0) return;
    for (const DemoTask& each : demo_tasks(Date::today())) {
      insert(writer_, each.task, each.status, "demo");
    }
  });
  started_ = true;
}

}  // namespace erp_bridge::tasks
