#pragma once

#include "backends/reports/sql_sources.h"
#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// The tools of the setting custom_tools, if there are any. Throws Error if one has a name that
// hosts refuse, or that one of `others` has.
std::optional<Family> custom_family(const Settings& settings,
                                    const std::shared_ptr<reports::SqlSources>& sources,
                                    const std::vector<Family>& others);

}  // namespace erp_bridge
