#pragma once

// What only a CREATE statement tells.

#include "backends/common/sqlite.h"
#include "backends/sql/schema.h"

namespace erp_bridge::sql::lite {

// The -- comment on the first line of the statement.
std::string description_in(std::string_view definition);

// Sets a view's query, or the columns' formulas and their descriptions: the comment that ends a
// column's line.
void read_definition(std::string_view definition, Table& table);

// Notes which of a view's columns SQLite knows to be a table's. `name` has its schema and quotes.
void read_view_sources(sqlite::Database& database, const std::string& name, Table& view);

}  // namespace erp_bridge::sql::lite
