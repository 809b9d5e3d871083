#pragma once

#include <vector>

#include "bridge/tools/erp_tools.h"

namespace erp_bridge {

// None while READONLY holds. Throws Error if WRITE_TOOLS names something else.
erp::Writes permitted_writes(const ErpSettings& settings);

// Those of create_invoice and update_partner that are permitted.
std::vector<Tool> erp_write_tools(const Settings& settings, const ErpSource& source,
                                  Timeout timeout);

}  // namespace erp_bridge
