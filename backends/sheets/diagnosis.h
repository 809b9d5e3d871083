#pragma once

#include "backends/common/finding.h"
#include "backends/privacy/policy.h"
#include "backends/sheets/library.h"

namespace erp_bridge::sheets {

// Reads every sheet: its size, what is wrong or odd in it, and what is protected and why.
// `timeout` is for each.
std::vector<Finding> diagnose(Library& library, const privacy::Policy& policy, Timeout timeout);

}  // namespace erp_bridge::sheets
