#pragma once

#include <string>
#include <string_view>

namespace erp_bridge::cli {

// Any tool's result as text for a terminal: lists as tables, the rest as name and value.
// Control characters in the data never reach the terminal.
std::string render_result(std::string_view json);

}  // namespace erp_bridge::cli
