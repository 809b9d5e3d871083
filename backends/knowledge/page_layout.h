#pragma once

#include <string>
#include <string_view>

namespace erp_bridge::knowledge {

// Takes pages laid out with spaces, with form feeds between them. A table keeps its rows, written
// as | a | | c |, and columns of prose come one after the other.
std::string in_reading_order(std::string_view pages);

}  // namespace erp_bridge::knowledge
