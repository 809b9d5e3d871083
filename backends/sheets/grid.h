#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/fields.h"
#include "backends/sheets/area.h"

namespace erp_bridge::sheets {

inline constexpr size_t kMaxCells = 10'000'000;
inline constexpr uint32_t kMaxColumns = 18'278;  // ZZZ
inline constexpr size_t kMaxTextBytes = size_t{256} << 20;

// The text of a number or a boolean is JSON, and that of a date is ISO 8601.
enum class Kind : uint8_t { kText, kNumber, kDate, kBoolean };
constexpr auto enum_names(Kind /*tag*/) { return names("text", "number", "date", "boolean"); }

// One of those in written_number.h, or one of a grid's own. 0 is none.
using Currency = uint8_t;

// Stands for a formula whose result the file does not hold.
inline constexpr std::string_view kUncalculated = "#UNCALCULATED!";

struct Cell {
  uint32_t offset = 0;
  uint32_t length = 0;
  uint16_t column = 0;
  Kind kind = Kind::kText;
  Currency currency = 0;
};

// The filled cells of a sheet, which are all that take memory. A "line" is a row that has some,
// counted from 0. Messages say "it" of the sheet.
class Grid {
 public:
  // In reading order. Text is trimmed and its Unicode normalised; a blank one is dropped.
  void add(Address address, Kind kind, std::string_view text, Currency currency = 0);
  void reserve(size_t cells, size_t text_bytes);
  void rewrite(Cell& cell, Kind kind, std::string_view text);

  // find() then gives null for it.
  static void erase(Cell& cell) { cell.length = 0; }

  // A workbook may call a currency anything.
  Currency add_currency(std::string_view name);
  std::string_view name_of(Currency currency) const;

  size_t lines() const { return lines_.size(); }
  size_t bytes() const { return text_.size() + cells_.size() * sizeof(Cell); }
  uint32_t row_of(size_t line) const { return lines_[line].row; }
  bool has_gap_before(size_t line) const { return line > 0 && row_of(line) > row_of(line - 1) + 1; }

  std::span<const Cell> cells(size_t line) const {
    return {cells_.data() + lines_[line].first_cell, cells_.data() + end_of(line)};
  }
  std::span<Cell> cells(size_t line) {
    return {cells_.data() + lines_[line].first_cell, cells_.data() + end_of(line)};
  }
  // Null if that cell is empty, or there is no such line.
  const Cell* find(size_t line, uint32_t column) const;
  std::string_view text(const Cell& cell) const { return {&text_[cell.offset], cell.length}; }

  // Of a text file: what separates its fields, and how many each line has, empty ones included.
  char separator = 0;
  std::vector<uint32_t> fields;

 private:
  struct Line {
    uint32_t row = 0;
    uint32_t first_cell = 0;
  };

  size_t end_of(size_t line) const {
    return line + 1 < lines_.size() ? lines_[line + 1].first_cell : cells_.size();
  }

  std::string text_;
  std::vector<Cell> cells_;
  std::vector<Line> lines_;
  std::vector<std::string> own_currencies_;
};

}  // namespace erp_bridge::sheets
