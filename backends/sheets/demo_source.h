#pragma once

#include <memory>

#include "backends/sheets/source.h"

namespace erp_bridge::sheets {

// SalesTargets, which follows the demo ERP and today's date, and the files in demo_data/sheets.
std::unique_ptr<Source> demo_source();

}  // namespace erp_bridge::sheets
