#pragma once

// The ways in which SQL can come to call a function that the database's owner wrote, whose body
// could read anything.

#include "backends/sql/postgres/connection.h"
#include "backends/sql/postgres/syntax.h"

namespace erp_bridge::sql::pg {

// The first adds the statements whose results the second takes.
void ask_for_unsafe_names(Transaction& transaction);
UnsafeNames next_unsafe_names(Transaction& transaction);

// A statement that gives the names of a table's columns whose type has a cast that calls one.
std::string columns_with_own_casts(int64_t table);

// A statement that gives a row if a view calls one, by whatever way.
std::string own_calls_of_view(int64_t view);

}  // namespace erp_bridge::sql::pg
