#pragma once

#include "backends/sql/postgres/connection.h"
#include "backends/sql/schema.h"

namespace erp_bridge::sql::pg {

struct SampledColumn {
  std::string_view name;
  char category = 0;  // of its type, as in pg_type, but 'b' for bytea and 'u' for uuid
  bool is_readable = true;

  privacy::ValueKind kind() const;
};

using Sample = std::vector<std::string>;

// For each column, values from the table's start, from its end and from all over it. Throws
// ServerError.
std::vector<Sample> sample(const TableEntry& table, std::span<const SampledColumn> columns,
                           Connection& connection, const Deadline& deadline);

// An array goes by its elements too, and a composite value by its fields.
privacy::Classification classify_parts(std::string_view table, const SampledColumn& column,
                                       const Sample& values);

}  // namespace erp_bridge::sql::pg
