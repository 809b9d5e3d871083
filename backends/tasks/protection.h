#pragma once

#include "backends/privacy/policy.h"
#include "backends/tasks/model.h"

namespace erp_bridge::tasks {

// Leaves in the task what may be shown of it. The assignee stays as it was typed, since it is what
// the list is filtered by, unless PII_COLUMNS names it.
void protect(Task& task, const privacy::Policy& policy);

}  // namespace erp_bridge::tasks
