#pragma once

#include "backends/sql/sqlite/database.h"

namespace erp_bridge::sql {

// The demo company's retail shop, in `folder`. It is written on its first use each day, and is
// the same for everyone on that day. Several processes may do so at once.
SqliteFile demo_shop(const std::filesystem::path& folder);

}  // namespace erp_bridge::sql
