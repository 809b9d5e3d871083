#pragma once

#include <filesystem>

#include "backends/common/deadline.h"
#include "backends/common/sqlite.h"
#include "backends/sql/schema.h"

namespace erp_bridge::sql {

// A table that the bridge made, and so need not classify.
struct DeclaredTable {
  std::string name;
  std::string description;
  std::vector<Column> columns;  // all, in order; only the description and privacy members count
};

struct SqliteFile {
  std::filesystem::path path;
  // Called before each use, from any thread, for a file that the bridge makes itself.
  std::function<void(const Deadline&)> refresh;
  std::vector<DeclaredTable> declared;             // if there are any, no other table can be read
  std::function<void(sqlite::Database&)> prepare;  // called for each new connection
  // If set, `path` names a database in SQLite's memdb, which this keeps alive. It never changes.
  std::shared_ptr<sqlite::Database> in_memory;

  const DeclaredTable* declaration_of(std::string_view table) const {
    const auto found = std::ranges::find(declared, table, &DeclaredTable::name);
    return found == declared.end() ? nullptr : &*found;
  }
};

}  // namespace erp_bridge::sql
