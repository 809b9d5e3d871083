#pragma once

#include "backends/erp/mirror/mirror.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"

namespace erp_bridge::test {

// The rows as text: "1|Acme; 2|NULL".
std::string select(const erp::Snapshot& snapshot, const std::string& sql);

// Every public table.
std::string dump(const erp::Snapshot& snapshot);

// A mirror in a scratch folder that refreshes whenever it is asked.
struct Mirrored {
  explicit Mirrored(std::shared_ptr<erp::Backend> source, erp::Text time_zone = {});
  explicit Mirrored(const erp::Connection& connection, erp::Text time_zone = {});

  erp::Snapshot fresh() { return mirror.ensure_fresh(Deadline({120})); }
  std::string select(const std::string& sql) const { return test::select(*mirror.current(), sql); }

  // Returns the rows that the refresh read.
  int64_t expect_refresh_to_equal_a_full_sync();

  ScratchDir folder;
  std::shared_ptr<erp::Backend> backend;
  erp::MirrorOptions options;
  erp::Mirror mirror{backend, options};
};

}  // namespace erp_bridge::test
