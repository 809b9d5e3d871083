#include "backends/erp/mirror/store.h"

#include <sqlite3.h>

#include <chrono>

#include "backends/common/codec.h"

namespace erp_bridge::erp {

int64_t Pass::total() const {
  int64_t sum = 0;
  for (const Collection each : kCollections) {
    const CollectionSurvey& found = survey.of(each);
    sum += found.changed ? std::ssize(*found.changed) : found.count;
  }
  return std::max(sum, done);
}

int64_t microseconds_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

sqlite::Database open_mirror_store(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 1> kMigrations = {
      "CREATE TABLE passes (slot INTEGER PRIMARY KEY, pass TEXT)"};
  return sqlite::open_store(file, kMigrations);
}

std::optional<Pass> load_pass(sqlite::Database& database, Slot slot) {
  sqlite::Statement row = database.prepare("SELECT pass FROM passes WHERE slot = ?");
  if (!row.bind(static_cast<int64_t>(slot)).step() || row.is_null(0)) return std::nullopt;
  return decode<Pass>(JsonDocument::parse(row.text(0), {.values = SIZE_MAX}).root(),
                      Input::kRecords);
}

void save_pass(sqlite::Database& database, Slot slot, const std::optional<Pass>& pass) {
  database.prepare("REPLACE INTO passes VALUES (?, ?)")
      .bind(static_cast<int64_t>(slot), pass ? Text(encode(*pass)) : Text())
      .run();
}

bool is_damage(const sqlite::Failure& failure) {
  return failure.code == SQLITE_CORRUPT || failure.code == SQLITE_NOTADB;
}

}  // namespace erp_bridge::erp
