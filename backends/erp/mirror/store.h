#pragma once

// The mirror's file, and what it notes about itself.

#include "backends/common/sqlite.h"
#include "backends/erp/books.h"

namespace erp_bridge::erp {

// One refresh: what the ERP said when it began, and how far it has come.
struct Pass {
  Survey survey;  // a collection without `changed` is read whole
  std::string as_of;
  int64_t began = 0;  // microseconds since 1970
  Text time_zone;
  int64_t collection = 0;  // those before it are read
  Id after_id = 0;
  int64_t done = 0;  // records

  static void fields(auto&& field) {
    field("survey", &Pass::survey, "");
    field("as_of", &Pass::as_of, "");
    field("began", &Pass::began, "");
    field("time_zone", &Pass::time_zone, "");
    field("collection", &Pass::collection, "");
    field("after_id", &Pass::after_id, "");
    field("done", &Pass::done, "");
  }

  // The records to read in all.
  int64_t total() const;
};

int64_t microseconds_now();

// The finished pass is the one that the public tables show.
enum class Slot { kFinished, kRunning };

sqlite::Database open_mirror_store(const std::filesystem::path& file);
std::optional<Pass> load_pass(sqlite::Database& database, Slot slot);
void save_pass(sqlite::Database& database, Slot slot, const std::optional<Pass>& pass);

bool is_damage(const sqlite::Failure& failure);

}  // namespace erp_bridge::erp
