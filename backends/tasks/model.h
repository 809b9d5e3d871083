#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/common/date.h"
#include "backends/common/fields.h"

namespace erp_bridge::tasks {

// The store holds these names, so none may be changed or dropped.
enum class Status { kOpen, kInProgress, kDone, kBlocked };
constexpr auto enum_names(Status /*tag*/) {
  return names("open", "in_progress", "done", "blocked");
}

enum class Priority { kLow, kMedium, kHigh, kUrgent };
constexpr auto enum_names(Priority /*tag*/) { return names("low", "medium", "high", "urgent"); }

// In characters.
inline constexpr int64_t kLongestTitle = 200;
inline constexpr int64_t kLongestDescription = 10'000;
inline constexpr int64_t kLongestAssignee = 100;

struct NewTask {
  std::string title;
  std::optional<std::string> description;
  Priority priority = Priority::kMedium;
  std::optional<std::string> assignee;
  std::optional<Date> due_date;

  static void fields(auto&& field) {
    field("title", &NewTask::title, "What is to be done, in a line.",
          {.min = 1, .max = kLongestTitle});
    field("description", &NewTask::description, "The details.", {.max = kLongestDescription});
    field("priority", &NewTask::priority, "How pressing it is.", {.defaulted = true});
    field("assignee", &NewTask::assignee, "Who is to do it.", {.max = kLongestAssignee});
    field("due_date", &NewTask::due_date, "When it is due, as YYYY-MM-DD.");
  }
};

struct Task {
  int64_t id = 0;
  std::string title;
  std::optional<std::string> description;
  Status status = Status::kOpen;
  Priority priority = Priority::kMedium;
  std::optional<std::string> assignee;
  std::optional<Date> due_date;
  std::string created_at;
  std::string created_by;
  std::string updated_at;
  std::string updated_by;
  std::optional<bool> description_omitted;

  // See Shrinkable: one long task must not stop the list from being read.
  bool shrink() {
    if (!description) return false;
    description.reset();
    description_omitted = true;
    return true;
  }

  static void fields(auto&& field) {
    field("id", &Task::id, "The task_id for update_task_status.");
    field("title", &Task::title, "");
    field("description", &Task::description, "");
    field("status", &Task::status, "");
    field("priority", &Task::priority, "");
    field("assignee", &Task::assignee, "");
    field("due_date", &Task::due_date, "");
    field("created_at", &Task::created_at, "In UTC.");
    field("created_by", &Task::created_by, "");
    field("updated_at", &Task::updated_at, "When the status last changed, or else created_at.");
    field("updated_by", &Task::updated_by, "");
    field("description_omitted", &Task::description_omitted,
          "Present when the description did not fit in the result.");
  }
};

struct TaskQuery {
  std::optional<Status> status;
  std::optional<std::string> assignee;
  int64_t limit = 50;
  int64_t offset = 0;

  static void fields(auto&& field) {
    field("status", &TaskQuery::status, "Only tasks with this status.");
    field("assignee", &TaskQuery::assignee,
          "Only this assignee's tasks: the whole name, whatever its case and accents.",
          {.max = kLongestAssignee});
    field("limit", &TaskQuery::limit, "Most tasks to return.",
          {.min = 1, .max = 200, .defaulted = true});
    field("offset", &TaskQuery::offset, "Tasks to skip: the previous page's next_offset.",
          {.min = 0, .defaulted = true});
  }
};

struct StatusChange {
  int64_t task_id = 0;
  Status status = Status::kOpen;

  static void fields(auto&& field) {
    field("task_id", &StatusChange::task_id, "The id from create_task or list_tasks.", {.min = 1});
    field("status", &StatusChange::status, "The new status.");
  }
};

struct TaskSlice {
  int64_t total = 0;  // that match, on all pages
  std::vector<Task> tasks;
};

}  // namespace erp_bridge::tasks
