#pragma once

#include "backends/common/error.h"
#include "backends/state/database.h"
#include "bridge/config/general_settings.h"

namespace erp_bridge {

// The demo makes no connection, and keeps its state apart.
inline state::Location state_location(const GeneralSettings& settings) {
  if (!settings.state_url.sqlite.empty()) {
    throw Error(
        "STATE_URL must be postgresql://user:password@host/database; without it, SQLite in "
        "DATA_DIR is used.");
  }
  return {settings.state_dir(), settings.demo ? sql::DatabaseUrl() : settings.state_url};
}

}  // namespace erp_bridge
