#pragma once

#include <functional>

#include "backends/common/sqlite.h"
#include "backends/erp/backend.h"

namespace erp_bridge::erp {

struct RefreshOptions {
  Timeout timeout;  // for each call to the ERP
  Text time_zone;   // overrides the ERP's
  bool from_scratch = false;
  std::stop_token stop;
  std::function<void(int64_t done, int64_t total)> on_progress;  // in records
};

// Brings the mirror up to date, going on from where an earlier try was interrupted. The public
// tables change in one transaction. Only one may run on a file at a time. Returns the rows written.
int64_t refresh(Backend& backend, sqlite::Database& database, const RefreshOptions& options);

}  // namespace erp_bridge::erp
