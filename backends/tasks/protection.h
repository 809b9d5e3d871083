#pragma once

#include "backends/privacy/policy.h"
#include "backends/tasks/model.h"

namespace erp_bridge::tasks {

// What PII_COLUMNS can name, in the table `tasks`.
inline constexpr auto kTextColumns =
    names("title", "description", "assignee", "created_by", "updated_by");

privacy::Treatment treatment_of(std::string_view column, const privacy::Policy& policy);

// Leaves in the task what may be shown of it. The colleagues that it names stay as they were typed,
// since the list is filtered by them, unless PII_COLUMNS says otherwise.
void protect(Task& task, const privacy::Policy& policy);

// Throws Refusal for a filter that would give a protected value away.
void check_filter(const TaskQuery& query, const privacy::Policy& policy);

}  // namespace erp_bridge::tasks
