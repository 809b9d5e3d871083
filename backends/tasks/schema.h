#pragma once

#include "backends/state/database.h"

namespace erp_bridge::tasks {

// The table `tasks`, and `task_counts`, which has their number by assignee and status.
const state::Schema& task_schema();

}  // namespace erp_bridge::tasks
