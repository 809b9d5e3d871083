#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/sqlite.h"

struct sqlite3_context;
struct sqlite3_value;

namespace erp_bridge::sql::lite {

// mask(class, value), for the bridge's own views.
inline constexpr std::string_view kMaskFunction = "erp_bridge_mask";

// Sorted.
const std::vector<std::string_view>& allowed_functions();

// Gives a connection the mask function, and replaces the built-in functions whose time can grow
// faster than their arguments, and which nothing can interrupt. It must outlive the connection's
// queries.
class Functions {
 public:
  explicit Functions(sqlite::Database& database);
  Functions(const Functions&) = delete;
  Functions& operator=(const Functions&) = delete;

  // Gives the call the result of SQLite's own function, from a connection that still has it.
  void call_built_in(std::string_view name, sqlite3_context* context,
                     std::span<sqlite3_value*> arguments);

 private:
  std::optional<sqlite::Database> plain_;
  std::map<std::pair<std::string_view, size_t>, sqlite::Statement> calls_;
};

}  // namespace erp_bridge::sql::lite
