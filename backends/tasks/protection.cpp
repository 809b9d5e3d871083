#include "backends/tasks/protection.h"

namespace erp_bridge::tasks {

void protect(Task& task, const privacy::Policy& policy) {
  std::optional<std::string> title = std::move(task.title);
  policy.apply({"tasks", "title"}, title);
  task.title = std::move(title).value_or("***");
  policy.apply({"tasks", "description"}, task.description);

  const privacy::Column assignee{"tasks", "assignee"};
  if (policy.decide(assignee).treatment != privacy::Treatment::kShown) {
    policy.apply(assignee, task.assignee);
  } else if (task.assignee) {
    privacy::mask_free_text(*task.assignee,
                            {.emails = false, .phones = false, .bank_accounts = false});
  }
}

}  // namespace erp_bridge::tasks
