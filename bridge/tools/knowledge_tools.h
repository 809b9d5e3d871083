#pragma once

#include <optional>

#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// search_knowledge_base, and the documents as kb:// resources.
std::optional<Family> knowledge_family(const Settings& settings);

}  // namespace erp_bridge
