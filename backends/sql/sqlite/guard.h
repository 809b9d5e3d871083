#pragma once

#include "backends/sql/sqlite/catalog.h"
#include "backends/sql/usage.h"

namespace erp_bridge::sql::lite {

struct GuardedQuery {
  std::shared_ptr<sqlite::Statement> statement;
  Usage usage;
  int longest_value = 0;  // with longer ones, a single row could outlast the deadline
};

// Shadows each table that the query names with what this caller may see of it, whatever an
// earlier caller left there, and then proves from the query's program that it opens no other.
GuardedQuery guard(Tokens query, Planning planning, Connection& connection, const Catalog& catalog,
                   Exposer& exposer);

}  // namespace erp_bridge::sql::lite
