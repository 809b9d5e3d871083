#pragma once

#include "backends/common/sqlite.h"

namespace erp_bridge::erp {

// Replaces SUM on this connection by one that adds numbers of up to four decimal places exactly,
// however many there are. SQLite's own lets the rounding errors of doubles pile up.
void install_exact_sum(sqlite::Database& database);

}  // namespace erp_bridge::erp
