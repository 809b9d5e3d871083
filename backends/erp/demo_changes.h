#pragma once

#include <filesystem>

#include "backends/common/sqlite.h"
#include "backends/erp/changes.h"

namespace erp_bridge::erp {

// One of the two.
struct DemoChange {
  std::optional<Invoice> invoice;
  std::optional<PartnerChange> partner;

  static void fields(auto&& field) {
    field("invoice", &DemoChange::invoice, "");
    field("partner", &DemoChange::partner, "");
  }
};

// What has been written to the demo company, in order. For one thread at a time; processes may
// share the file, which is made by the first change. Without a file it is kept in memory.
class DemoChanges {
 public:
  explicit DemoChanges(std::filesystem::path file) : file_(std::move(file)) {}

  // Returns its place in the order, from 1.
  int64_t add(const DemoChange& change);
  int64_t count();
  std::vector<DemoChange> all();

 private:
  sqlite::Database& open();

  std::filesystem::path file_;
  std::optional<sqlite::Database> database_;
};

}  // namespace erp_bridge::erp
