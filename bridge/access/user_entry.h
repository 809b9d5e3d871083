#pragma once

#include <optional>
#include <string>

#include "backends/common/fields.h"

namespace erp_bridge {

// A user as the settings give one.
struct UserEntry {
  std::optional<std::string> role;
  std::optional<std::string> token_sha256;

  static void fields(auto&& field) {
    field("role", &UserEntry::role, "One of the roles.");
    field("token_sha256", &UserEntry::token_sha256, "From `erp-bridge token NAME`.");
  }
};

}  // namespace erp_bridge
