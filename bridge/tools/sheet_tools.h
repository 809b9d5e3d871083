#pragma once

#include <optional>

#include "backends/sheets/range_reader.h"
#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// Making them reads nothing.
sheets::Libraries sheet_libraries(const Settings& settings);

// sheets_read_range.
std::optional<Family> sheet_family(const Settings& settings, const sheets::Libraries& sources);

}  // namespace erp_bridge
