#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "backends/privacy/policy.h"
#include "backends/sql/url.h"

namespace erp_bridge {

// A time limit: more than zero, and at most a day.
struct Seconds {
  double value = 0;
};

struct GeneralSettings {
  bool demo = false;
  Seconds request_timeout{30};
  int64_t max_rows = 500;
  int64_t max_result_bytes = 60000;
  privacy::Mode pii_masking = privacy::Mode::kOn;
  std::vector<std::string> pii_columns;
  std::vector<std::string> pii_reveal;
  std::filesystem::path data_dir;
  std::filesystem::path audit_log;
  sql::DatabaseUrl state_url;

  // Where tasks, indexes and the like go. The demo's are kept apart from the real ones.
  std::filesystem::path state_dir() const { return demo ? data_dir / "demo" : data_dir; }

  static void fields(auto&& field) {
    using S = GeneralSettings;
    field("demo", &S::demo, "Serve the demo company instead of any real source, offline.");
    field("request_timeout", &S::request_timeout,
          "Seconds that a call may wait for a server, retries included.");
    field("max_rows", &S::max_rows, "Most rows on one page of a result.",
          {.min = 1, .max = 1'000'000});
    field("max_result_bytes", &S::max_result_bytes,
          "Most bytes of JSON in one result. A page ends early rather than exceed it.",
          {.min = 256, .max = 1 << 30});
    field("pii_masking", &S::pii_masking,
          "Personal data is masked (on), left out (strict) or shown (off).");
    field("pii_columns", &S::pii_columns,
          "More to protect, comma-separated: column, table.column or a class.");
    field("pii_reveal", &S::pii_reveal,
          "What to show after all, comma-separated: column, table.column or a class.");
    field("data_dir", &S::data_dir,
          "Folder for the bridge's own data. Default: $XDG_DATA_HOME/erp-bridge, or "
          "~/.local/share/erp-bridge.");
    field("audit_log", &S::audit_log, "The audit log. Default: audit.jsonl in DATA_DIR.");
    field("state_url", &S::state_url,
          "A PostgreSQL (postgresql://user:password@host/name) in which replicas share tasks and "
          "confirmations. Default: SQLite in DATA_DIR.");
  }
};

}  // namespace erp_bridge
