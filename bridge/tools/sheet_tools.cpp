#include "bridge/tools/sheet_tools.h"

namespace erp_bridge {

std::optional<Family> sheet_family(const Settings& /*settings*/) { return std::nullopt; }

}  // namespace erp_bridge
