#pragma once

#include <string>
#include <string_view>

#include "backends/privacy/data_class.h"

namespace erp_bridge::privacy {

// m***@example.com for an email address, ***67 for a phone or identity number, M*** for a name,
// and *** for the rest. A mask never tells the value's length.
std::string mask(DataClass data_class, std::string_view value);

}  // namespace erp_bridge::privacy
