#include "bridge/tools/sql_tools.h"

namespace erp_bridge {

std::optional<Family> sql_family(const Settings& /*settings*/) { return std::nullopt; }

}  // namespace erp_bridge
