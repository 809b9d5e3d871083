#pragma once

#include "backends/sql/postgres/catalog.h"
#include "backends/sql/usage.h"

namespace erp_bridge::sql::pg {

struct GuardedQuery {
  std::string sql;
  Usage usage;
  bool avoids_index_order = false;  // an index would give rows in a protected column's order
};

// Checks the query, and puts in place of each table what this caller may see of it.
GuardedQuery guard(Tokens query, Planning planning, Session& session, Exposer& exposer);

}  // namespace erp_bridge::sql::pg
