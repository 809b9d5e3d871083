#pragma once

#include "backends/sheets/sheet.h"

namespace erp_bridge::sheets {

// Of a column with a text such as 4000.10: whether its final zero means something. It does if the
// header names a code, or if 4000.1 is there too and the header names no amount.
bool holds_dotted_codes(const Grid& grid, std::span<const uint32_t> lines, const Column& column);

}  // namespace erp_bridge::sheets
