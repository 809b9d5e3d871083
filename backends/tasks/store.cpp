// The SQL here keeps to what SQLite and PostgreSQL have in common.

#include "backends/tasks/store.h"

#include <algorithm>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/tasks/demo_tasks.h"
#include "backends/tasks/schema.h"

namespace erp_bridge::tasks {
namespace {

using state::Access;
using state::Cell;
using state::Transaction;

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

// The rows hold kColumns.
std::vector<Task> tasks_of(std::vector<state::Row> rows) {
  std::vector<Task> tasks;
  tasks.reserve(rows.size());
  for (state::Row& row : rows) {
    const auto text = [&](size_t column) { return std::move(row[column]).value_or(""); };
    tasks.push_back({.id = state::integer_of(row[0]),
                     .title = text(1),
                     .description = std::move(row[2]),
                     .status = named<Status>(text(3)),
                     .priority = named<Priority>(text(4)),
                     .assignee = std::move(row[5]),
                     .due_date = Date::parse(text(6)),
                     .created_at = text(7),
                     .created_by = text(8),
                     .updated_at = text(9),
                     .updated_by = text(10)});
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

Task insert(Transaction& transaction, const NewTask& task, Status status, std::string_view user) {
  static const std::string sql = fmt::format(
      "INSERT INTO tasks (title, description, status, priority, assignee, assignee_key, due_date, "
      "created_at, created_by, updated_at, updated_by) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $8, $9) RETURNING {}",
      kColumns);
  const auto due = task.due_date ? std::optional(task.due_date->to_string()) : std::nullopt;
  return tasks_of(transaction.run(sql, {Cell(trim(task.title)), unless_blank(task.description),
                                        Cell(name_of(status)), Cell(name_of(task.priority)),
                                        unless_blank(task.assignee), key_of(task.assignee), due,
                                        timestamp_now(), Cell(user)}))
      .at(0);
}

// The tasks that a query matches, on `tasks` and on `task_counts` alike.
class Filter {
 public:
  explicit Filter(const TaskQuery& query) {
    if (query.status) add("status", std::string(name_of(*query.status)));
    if (unless_blank(query.assignee)) add("assignee_key", key_of(query.assignee));
  }

  int64_t count(Transaction& transaction) const {
    return state::integer_of(
        transaction.run("SELECT coalesce(sum(tasks), 0) FROM task_counts" + where_, values_)[0][0]);
  }

  // `limit` tasks, after skipping `offset` from the end that `direction` starts at.
  std::vector<Task> page(Transaction& transaction, std::string_view direction, int64_t limit,
                         int64_t offset) const {
    std::vector<state::Value> values = values_;
    values.insert(values.end(), {limit, offset});
    return tasks_of(transaction.run(
        fmt::format("SELECT {} FROM tasks WHERE id IN (SELECT id FROM tasks{} ORDER BY "
                    "id {} LIMIT ${} OFFSET ${}) ORDER BY id DESC",
                    kColumns, where_, direction, values.size() - 1, values.size()),
        values));
  }

 private:
  void add(std::string_view column, std::string value) {
    values_.emplace_back(std::move(value));
    where_ += fmt::format(" {} {} = ${}", where_.empty() ? "WHERE" : "AND", column, values_.size());
  }

  std::string where_;
  std::vector<state::Value> values_;
};

}  // namespace

Store::Store(const state::Location& location, Start start)
    : start_(start), database_(state::database_at(location, task_schema())) {}

Task Store::create(const NewTask& task, std::string_view user) {
  if (trim(task.title).empty()) throw Refusal("Invalid arguments: 'title' must not be blank.");
  if (task.assignee && task.assignee->find("***") != std::string::npos) {
    throw Refusal("Invalid arguments: 'assignee' is a masked value; ask the user for the name.");
  }
  add_demo_tasks_once();
  Task created;
  database_->transact(Access::kWrite, [&](Transaction& transaction) {
    created = insert(transaction, task, Status::kOpen, user);
  });
  return created;
}

TaskSlice Store::list(const TaskQuery& query) {
  add_demo_tasks_once();
  const Filter filter(query);
  TaskSlice slice;
  database_->transact(Access::kRead, [&](Transaction& transaction) {
    slice.total = filter.count(transaction);
    if (query.offset >= slice.total) return;
    const int64_t limit = std::min(query.limit, slice.total - query.offset);
    // Skipping takes time, so a page is reached from the nearer end.
    const int64_t older = slice.total - query.offset - limit;
    slice.tasks = older < query.offset ? filter.page(transaction, "ASC", limit, older)
                                       : filter.page(transaction, "DESC", limit, query.offset);
  });
  return slice;
}

Task Store::set_status(const StatusChange& change, std::string_view user) {
  static const std::string select = fmt::format("SELECT {} FROM tasks WHERE id = $1", kColumns);
  add_demo_tasks_once();
  std::vector<Task> found;
  database_->transact(Access::kWrite, [&](Transaction& transaction) {
    transaction.run(
        "UPDATE tasks SET status = $1, updated_at = $2, updated_by = $3 "
        "WHERE id = $4 AND status <> $1",
        {Cell(name_of(change.status)), timestamp_now(), Cell(user), change.task_id});
    found = tasks_of(transaction.run(select, {change.task_id}));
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
  database_->transact(Access::kWrite, [&](Transaction& transaction) {
    if (Filter({}).count(transaction) > 0) return;
    for (const DemoTask& each : demo_tasks(Date::today())) {
      insert(transaction, each.task, each.status, "demo");
    }
  });
  started_ = true;
}

}  // namespace erp_bridge::tasks
