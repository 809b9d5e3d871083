#pragma once

#include <filesystem>

#include "backends/common/secret.h"

namespace erp_bridge::sql {

// Where a database is: at most one of the two is set.
struct DatabaseUrl {
  std::filesystem::path sqlite;  // as written, so perhaps relative
  Secret postgres;

  // Throws BadValue, with words that follow the setting's name and quote no password.
  static DatabaseUrl parse(std::string_view text);

  bool empty() const { return sqlite.empty() && postgres.empty(); }
  std::vector<Secret> secrets() const;  // as written and decoded
  std::string shown() const;
};

}  // namespace erp_bridge::sql
