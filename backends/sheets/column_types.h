#pragma once

#include "backends/sheets/sheet.h"

namespace erp_bridge::sheets {

// Turns the table's text cells into the numbers, dates and booleans that they spell. What a cell
// leaves open is decided by its column, then by the rest of the table, and then by `mark`.
void type_cells(Grid& grid, Table& table, DecimalMark mark);

// Gives each column its type, and notes the cells that do not have it.
void describe_columns(const Grid& grid, Table& table);

}  // namespace erp_bridge::sheets
