#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backends/sheets/decimal_mark.h"
#include "backends/sheets/grid.h"

namespace erp_bridge::sheets {

// A number as people write one: 1,234.50, 1.234,50 €, (20.00), 5-, 12%, 1.2E+03.
struct WrittenNumber {
  std::string_view digits;    // with their marks
  std::string_view exponent;  // after the E
  bool negative = false;
  bool percent = false;
  Currency currency = 0;
  // Whether the digits make sense with that as the decimal mark. At least one holds.
  bool fits_point = false;
  bool fits_comma = false;

  static std::optional<WrittenNumber> parse(std::string_view text);

  // 1.234 or 1,234.
  bool is_ambiguous() const;

  // `mark` decides only where both fit. A percentage gives its fraction.
  std::string to_json(DecimalMark mark) const;
};

// Digits that would lose something as a number: 00123, +32470123456, or more than 15 of them.
bool is_code(std::string_view text);

// What people and spreadsheets put where a value is missing: n/a, -, #DIV/0!
bool is_placeholder(std::string_view text);

// To the 15 digits that spreadsheets show, so that 0.1 + 0.2 is 0.3. Must be finite.
std::string spreadsheet_number(double value);
std::optional<double> to_double(std::string_view text);

// The currency whose sign or code this is, or 0.
Currency currency_named(std::string_view name);
std::string_view name_of_currency(Currency currency);

}  // namespace erp_bridge::sheets
