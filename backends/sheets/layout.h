#pragma once

#include <optional>
#include <vector>

#include "backends/sheets/grid.h"

namespace erp_bridge::sheets {

// In a row of units, for a column that has none.
inline constexpr std::string_view kNoUnit = "-";

// Where one table stands, in lines of the grid.
struct Block {
  size_t begin = 0;              // its title, if it has one
  std::optional<size_t> groups;  // a line of names that each span several columns of the header
  std::optional<size_t> header;
  std::optional<size_t> units;
  std::vector<uint32_t> lines;  // without repeats of the header, and without rulers such as -----
  // Those of `lines` that may instead head a further table of personal data.
  std::vector<size_t> possible_headers;

  size_t top() const { return groups.value_or(header.value_or(begin)); }
};

// Splits a sheet whose cells have not been typed yet into its tables, from top to bottom.
std::vector<Block> find_blocks(const Grid& grid, std::string_view sheet);

}  // namespace erp_bridge::sheets
