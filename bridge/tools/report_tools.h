#pragma once

#include "backends/reports/sql_sources.h"
#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// Whether they read DATABASE_URL, through report_mapping, instead of the ERP.
bool reports_on_database(const Settings& settings);

// The built-in reports. Empty if there is neither an ERP nor a mapping. Throws Error for a
// mapping with no database.
std::optional<Family> report_family(const Settings& settings,
                                    const std::shared_ptr<reports::SqlSources>& sources);

}  // namespace erp_bridge
