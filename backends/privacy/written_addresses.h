#pragma once

#include <string_view>

namespace erp_bridge::privacy {

// A street with a house number, or a whole address, as they are written in English, German, French
// or Spanish.
bool is_street_address(std::string_view value);

}  // namespace erp_bridge::privacy
