#pragma once

#include "backends/sql/database.h"
#include "backends/sql/sqlite/file.h"

namespace erp_bridge::sql {

// The tables of all the files, as one database. A file may change or be replaced at any time.
std::unique_ptr<Database> open_sqlite(std::vector<SqliteFile> files);

}  // namespace erp_bridge::sql
