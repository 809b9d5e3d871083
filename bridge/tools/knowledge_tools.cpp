#include "bridge/tools/knowledge_tools.h"

namespace erp_bridge {

std::optional<Family> knowledge_family(const Settings& /*settings*/) { return std::nullopt; }

}  // namespace erp_bridge
