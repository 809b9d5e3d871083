#pragma once

#include <span>
#include <string>

#include "backends/privacy/classifier.h"

namespace erp_bridge::privacy {

// What the values are, whatever their column is called.
Classification classify_content(std::span<const std::string> sample);

}  // namespace erp_bridge::privacy
