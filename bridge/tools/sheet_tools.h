#pragma once

#include <optional>

#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// sheets_read_range.
std::optional<Family> sheet_family(const Settings& settings);

}  // namespace erp_bridge
