#pragma once

#include <vector>

#include "bridge/config/settings.h"
#include "bridge/tools/pipeline.h"

namespace erp_bridge {

// A family for each source that the settings name.
std::vector<Family> configured_families(const Settings& settings);

PipelineOptions pipeline_options(const Settings& settings);

}  // namespace erp_bridge
