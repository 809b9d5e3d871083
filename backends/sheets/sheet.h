#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/privacy/classifier.h"
#include "backends/sheets/grid.h"
#include "backends/sheets/written_number.h"

namespace erp_bridge::sheets {

// Notes and problems name cells and columns, and quote no value.
struct Column {
  std::string name;  // unique in its table, whatever the case; its letter if it has none
  uint32_t position = 0;
  std::string header;       // as the sheet has it, which is what privacy settings name
  Kind type = Kind::kText;  // of most of its cells
  std::string unit;
  privacy::Classification classification;
  std::vector<std::string> notes;
  std::string problem;  // why its values must not be used, and the fix
};

struct Table {
  Area area;  // from its header to its last row
  // The lines above a header, such as a title, make a table of their own.
  bool is_preamble = false;
  std::string title;
  std::vector<Column> columns;
  // Lines of the grid: the records, and the totals of those, which a sum would count twice.
  std::vector<uint32_t> lines;
  std::vector<uint32_t> total_lines;
  std::vector<std::string> notes;
  std::optional<std::string> hidden;  // why, if its title says payroll or credentials
};

// A tab or a CSV file, understood. A table's cell is grid.find(line, column.position).
struct Sheet {
  Grid grid;
  std::vector<Table> tables;  // from top to bottom

  // Finds the tables and their headers, and types and classifies their columns. `mark` decides
  // numbers that the sheet leaves ambiguous. Throws Error, whose message says "it" of the sheet.
  // `name` has all that the sheet is called: its folder, file and tab.
  static Sheet understand(Grid grid, std::string_view name, DecimalMark mark);

  // The one with the most cells in the area, a preamble coming last. Null if none reaches into it.
  const Table* main_table(const Area& area = {}) const;

  // Those of `lines` that are in the area.
  std::span<const uint32_t> within(const std::vector<uint32_t>& lines, const Area& area) const;
};

}  // namespace erp_bridge::sheets
