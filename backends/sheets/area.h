#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace erp_bridge::sheets {

// A rectangle of cells. Rows and columns count from 1, as a spreadsheet shows them, and both ends
// are included. By default: everything.
struct Area {
  uint32_t first_row = 1;
  uint32_t last_row = UINT32_MAX;
  uint32_t first_column = 1;
  uint32_t last_column = UINT32_MAX;

  // A1:C9, B2, A:C, 2:9 or A5:C, in any case, with or without $.
  static std::optional<Area> parse(std::string_view text);

  bool has_row(uint32_t row) const { return row >= first_row && row <= last_row; }
  bool has_column(uint32_t column) const { return column >= first_column && column <= last_column; }
  Area intersection(const Area& other) const;
  std::string to_string() const;
  bool operator==(const Area&) const = default;
};

// A cell's address; 0 for a part that is left out.
struct Address {
  uint32_t column = 0;
  uint32_t row = 0;

  static std::optional<Address> parse(std::string_view text);
  std::string to_string() const;
};

// 'Jon''s Data' gives Jon's Data. A name without quotes stays as it is.
std::string unquote_name(std::string_view name);
std::string quote_name(std::string_view name);

}  // namespace erp_bridge::sheets
