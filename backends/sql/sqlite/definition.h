#pragma once

// What only the text of a CREATE statement tells.

#include "backends/sql/schema.h"

namespace erp_bridge::sql::lite {

// The -- comment on the first line of the statement.
std::string description_in(std::string_view definition);

// Sets a view's query, or the columns' formulas and their descriptions: the comment that ends a
// column's line.
void read_definition(std::string_view definition, Table& table);

}  // namespace erp_bridge::sql::lite
