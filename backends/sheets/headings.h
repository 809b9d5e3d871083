#pragma once

// Signs of a header that go beyond words standing over values.

#include "backends/sheets/grid.h"

namespace erp_bridge::sheets {

// Whether the line has only words that columns are commonly called: Contact, Mobile.
bool has_only_column_names(const Grid& grid, size_t line);

// Whether its first cell is such a word.
bool starts_with_column_name(const Grid& grid, size_t line);

// Whether it heads columns by months, sizes or years: Region, 1, 2, 3.
bool has_numbered_columns(const Grid& grid, size_t line);

}  // namespace erp_bridge::sheets
