#pragma once

#include "backends/sql/database.h"
#include "backends/sql/url.h"

namespace erp_bridge::sql {

std::unique_ptr<Database> open_postgres(DatabaseUrl url);

}  // namespace erp_bridge::sql
