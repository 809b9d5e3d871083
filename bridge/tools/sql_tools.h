#pragma once

#include <optional>

#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// list_tables, describe_table and run_readonly_query.
std::optional<Family> sql_family(const Settings& settings);

}  // namespace erp_bridge
