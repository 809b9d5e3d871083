// The input is a CSV file, and also one cell of one.

#include "backends/common/json_reader.h"
#include "backends/common/text.h"
#include "backends/sheets/csv.h"
#include "backends/sheets/written_date.h"
#include "backends/sheets/written_number.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

using namespace sheets;

// With every field in quotes, and each cell where it was.
std::string written(const Grid& grid) {
  std::string text = "sep=;\n";
  uint32_t row = 1;
  for (size_t line = 0; line < grid.lines(); ++line) {
    text.append(grid.row_of(line) - std::exchange(row, grid.row_of(line)), '\n');
    for (size_t column = 1; const Cell& cell : grid.cells(line)) {
      text.append(cell.column - std::exchange(column, cell.column), ';');
      text += '"' + replace_all(grid.text(cell), "\"", "\"\"") + '"';
    }
  }
  return text;
}

void check_file(std::string_view text) {
  const auto grid = unless_refused<Error>([&] { return read_csv(text); });
  if (!grid) return;
  require(grid->fields.size() == grid->lines(), "each line has its number of fields");
  const std::string once = written(*grid);
  if (once.find(R"("="")") != std::string::npos) return;  // ="007" is read as 007
  require(written(read_csv(once)) == once, "cells read back as they were written", once);
}

void check_number(std::string_view text) {
  const auto number = WrittenNumber::parse(text);
  if (!number) return;
  for (const DecimalMark mark : {DecimalMark::kPoint, DecimalMark::kComma}) {
    const std::string json = number->to_json(mark);
    const auto read = JsonDocument::try_parse(json);
    require(read && read->root().is_number(), "a number is JSON", json);
    const double value = to_double(json).value_or(0);
    require(value == 0 || (value < 0) == number->negative, "a number keeps its sign", json);
  }
}

void check_date(std::string_view text) {
  const auto date = WrittenDate::parse(text);
  if (!date) return;
  for (const bool day_first : {true, false}) {
    const std::string iso = date->to_iso(day_first);
    const auto again = WrittenDate::parse(iso);
    require(again && again->to_iso(!day_first) == iso, "a date reads back as ISO 8601", iso);
  }
}

}  // namespace

void check(std::string_view input) {
  check_file(input);
  check_number(input);
  check_date(input);
}

}  // namespace erp_bridge::fuzz
