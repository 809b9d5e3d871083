#include "backends/tasks/demo_tasks.h"

#include "backends/common/codec.h"
#include "backends/common/embedded.h"

namespace erp_bridge::tasks {

std::vector<DemoTask> demo_tasks(Date today) {
  auto tasks = decode<std::vector<DemoTask>>(
      JsonDocument::parse(embedded_file("demo_data/tasks/tasks.json")).root(), Input::kArguments);
  for (DemoTask& each : tasks) {
    if (each.due_in_days) each.task.due_date = today + static_cast<int>(*each.due_in_days);
  }
  return tasks;
}

}  // namespace erp_bridge::tasks
