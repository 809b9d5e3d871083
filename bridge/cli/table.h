#pragma once

#include <string>
#include <vector>

namespace erp_bridge::cli {

struct Cell {
  std::string text;
  bool align_right = false;
};

using Row = std::vector<Cell>;

// Lines of aligned columns, each line after `indent`.
std::string align(const std::vector<Row>& rows, std::string_view indent = "");

// The same, with a rule under the first row.
std::string table_with_header(std::vector<Row> rows);

}  // namespace erp_bridge::cli
