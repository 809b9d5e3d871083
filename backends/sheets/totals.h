#pragma once

#include "backends/sheets/sheet.h"

namespace erp_bridge::sheets {

// "Total", "Grand total", "Summe 2024" and the like.
bool is_total_label(std::string_view text);

// Moves totals and subtotals from `lines` to `total_lines`. A row is one only if it adds up the
// rows above it: a customer may be called Total. One that is labelled so and does not gets a note.
void set_totals_apart(const Grid& grid, Table& table);

}  // namespace erp_bridge::sheets
