#include "backends/state/database.h"

#include <fmt/core.h>

namespace erp_bridge::state {

int64_t integer_of(const Cell& cell) { return std::stoll(cell.value()); }

std::unique_ptr<Database> database_at(const Location& location, const Schema& schema) {
  if (!location.url.postgres.empty()) return in_postgres(location.url, schema);
  return in_sqlite(location.folder / fmt::format("{}.db", schema.name), schema);
}

}  // namespace erp_bridge::state
