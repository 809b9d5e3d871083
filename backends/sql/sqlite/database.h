#pragma once

#include <filesystem>

#include "backends/sql/database.h"

namespace erp_bridge::sql {

struct SqliteFile {
  std::filesystem::path path;
  // Called before each use, from any thread, for a file that the bridge makes itself.
  std::function<void(const Deadline&)> refresh;
};

// The tables of all the files, as one database. A file may change or be replaced at any time.
std::unique_ptr<Database> open_sqlite(std::vector<SqliteFile> files);

}  // namespace erp_bridge::sql
