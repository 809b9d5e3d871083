#pragma once

#include <string>
#include <string_view>

namespace erp_bridge {

// A statement, and the message about it, as the audit log may hold them.
struct LoggedSql {
  std::string statement;
  std::string reason;
};

// The literals of a statement that did not run, or that names a personal or secret column, are
// likely to be such values, so they are blanked: in it, and where `reason` quotes them.
LoggedSql without_literals(std::string_view statement, std::string_view reason, bool has_run);

}  // namespace erp_bridge
