#pragma once

#include <vector>

#include "backends/tasks/model.h"

namespace erp_bridge::tasks {

struct DemoTask {
  NewTask task;
  Status status = Status::kOpen;
  std::optional<int64_t> due_in_days;

  static void fields(auto&& field) {
    field("task", &DemoTask::task, "");
    field("status", &DemoTask::status, "");
    field("due_in_days", &DemoTask::due_in_days, "");
  }
};

// What the demo company's list starts with, oldest first.
std::vector<DemoTask> demo_tasks(Date today);

}  // namespace erp_bridge::tasks
