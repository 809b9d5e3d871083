#pragma once

#include "backends/sql/postgres/guard.h"
#include "backends/sql/rows.h"

namespace erp_bridge::sql::pg {

// Runs the query for one page. Throws SchemaChanged, before any row or error of the query is
// looked at, if one of its tables is no longer as the guard knew it.
Result fetch(const GuardedQuery& guarded, const Query& query, Planning planning, Session& session,
             const Exposer& exposer);

}  // namespace erp_bridge::sql::pg
