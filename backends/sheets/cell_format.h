#pragma once

#include <string>
#include <string_view>

#include "backends/sheets/grid.h"

namespace erp_bridge::sheets {

// What a workbook's number format says of the number's meaning.
struct CellFormat {
  enum class Shows { kNumber, kDate, kDateAndTime, kTime, kDuration };

  Shows shows = Shows::kNumber;
  Currency currency = 0;
  std::string code_pattern;  // of a format that makes a code of the number: 00000-0000

  static CellFormat built_in(unsigned id);
  static CellFormat parse(std::string_view code, Grid& grid);  // which learns its currency
};

// Adds the number as the format means it. `stored` is the number as the workbook has it; a date is
// a count of days, from 1900 or from 1904.
void add_number(Grid& grid, Address address, std::string_view stored, const CellFormat& format,
                bool counts_from_1904);

}  // namespace erp_bridge::sheets
