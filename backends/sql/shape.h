#pragma once

#include "backends/sql/parameters.h"

namespace erp_bridge::sql {

// The query with placeholders for the plain literals that its WHERE clauses compare with, which
// are added to `parameters`. It has the same rows and the same column names.
BoundSql shape_of(Tokens query, Dialect dialect, std::span<const Parameter> parameters);

}  // namespace erp_bridge::sql
