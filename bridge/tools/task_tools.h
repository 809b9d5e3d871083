#pragma once

#include <optional>

#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// create_task, list_tasks and update_task_status.
std::optional<Family> task_family(const Settings& settings);

}  // namespace erp_bridge
