#pragma once

#include <optional>

#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// list_invoices, get_partner and search_products. Empty if no ERP is configured.
std::optional<Family> erp_family(const Settings& settings);

}  // namespace erp_bridge
