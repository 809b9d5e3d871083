#pragma once

#include <set>

#include "backends/sql/tokens.h"

namespace erp_bridge::sql {

// The tables that a query reads, less those that its WITH makes. This says which sources to open;
// what may be read is for the guard to decide.
std::set<std::string> table_names(Tokens query);

}  // namespace erp_bridge::sql
