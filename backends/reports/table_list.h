#pragma once

#include "backends/reports/rows.h"
#include "backends/reports/sql_sources.h"
#include "backends/sql/overview.h"

namespace erp_bridge::reports {

struct AllTables {
  std::vector<sql::TableSummary> tables;
  int64_t total = 0;
  std::vector<std::string> notes;
};

// The tables of every source that the caller may read. It waits only briefly for the ERP and the
// sheets, and a source that is down gives a note, unless it is the only one.
AllTables list_all_tables(SqlSources& sources, const Request& request, Slice slice);

// The same with their columns, as Markdown of about `max_bytes` at most.
std::string schema_text(SqlSources& sources, const Request& request, size_t max_bytes);

}  // namespace erp_bridge::reports
