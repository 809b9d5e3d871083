#include "backends/erp/demo_changes.h"

#include <sqlite3.h>

#include "backends/common/codec.h"

namespace erp_bridge::erp {

int64_t DemoChanges::add(const DemoChange& change) {
  open().prepare("INSERT INTO changes (change) VALUES (?)").bind(encode(change)).run();
  return sqlite3_last_insert_rowid(open().handle());
}

int64_t DemoChanges::count() {
  std::error_code ignored;
  if (!database_ && !std::filesystem::exists(file_, ignored)) return 0;
  return open().integer_of("SELECT max(place) FROM changes");
}

std::vector<DemoChange> DemoChanges::all() {
  std::vector<DemoChange> changes;
  if (count() == 0) return changes;
  for (auto rows = open().prepare("SELECT change FROM changes ORDER BY place"); rows.step();) {
    changes.push_back(
        decode<DemoChange>(JsonDocument::parse(rows.text(0)).root(), Input::kRecords));
  }
  return changes;
}

sqlite::Database& DemoChanges::open() {
  constexpr std::array<std::string_view, 1> kMigrations = {
      "CREATE TABLE changes (place INTEGER PRIMARY KEY, change TEXT NOT NULL)"};
  if (database_) return *database_;
  if (!file_.empty()) return database_.emplace(sqlite::open_store(file_, kMigrations));
  database_.emplace(":memory:", SQLITE_OPEN_READWRITE).execute(std::string(kMigrations[0]));
  return *database_;
}

}  // namespace erp_bridge::erp
