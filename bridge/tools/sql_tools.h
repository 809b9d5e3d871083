#pragma once

#include <optional>

#include "backends/reports/sql_sources.h"
#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// Making them opens nothing. `mirror` may be null.
std::shared_ptr<reports::SqlSources> sql_sources(const Settings& settings,
                                                 std::shared_ptr<erp::Mirror> mirror,
                                                 sheets::Libraries libraries);

// list_tables, describe_table and run_readonly_query. Empty if SQL has nothing to read.
std::optional<Family> sql_family(const Settings& settings,
                                 const std::shared_ptr<reports::SqlSources>& sources);

}  // namespace erp_bridge
