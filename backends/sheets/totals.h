#pragma once

#include "backends/sheets/sheet.h"

namespace erp_bridge::sheets {

// Moves totals and subtotals from `lines` to `total_lines`. A row is one only if it adds up the
// rows above it: a customer may be called Total. One that is labelled so and does not gets a note.
// A total that shares its row with a record of a table beside it is erased from the grid instead.
void set_totals_apart(Grid& grid, Table& table);

}  // namespace erp_bridge::sheets
