#include "bridge/tools/task_tools.h"

namespace erp_bridge {

std::optional<Family> task_family(const Settings& /*settings*/) { return std::nullopt; }

}  // namespace erp_bridge
