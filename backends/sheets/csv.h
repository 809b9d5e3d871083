#pragma once

#include <string_view>

#include "backends/sheets/grid.h"

namespace erp_bridge::sheets {

// UTF-8 text with commas, semicolons, tabs or bars between its fields. Every cell comes out as
// text. Throws Error, whose message says "it" of the file.
Grid read_csv(std::string_view text);

}  // namespace erp_bridge::sheets
