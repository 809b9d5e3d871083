#include "backends/sheets/totals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "backends/common/text.h"

namespace erp_bridge::sheets {
namespace {

// "Total" or "Grand total:", but not "Total Care".
bool is_plain_total(std::string_view label) { return is_total_label(split(label, ' ').back()); }

bool has_kind(const Grid& grid, size_t line, Kind kind) {
  return std::ranges::count(grid.cells(line), kind, &Cell::kind) > 0;
}

// Among the cells before its first number.
bool is_labelled_total(const Grid& grid, size_t line) {
  for (const Cell& cell : grid.cells(line)) {
    if (cell.kind != Kind::kText) break;
    if (is_total_label(grid.text(cell))) return has_kind(grid, line, Kind::kNumber);
  }
  return false;
}

// Numbers alone, at the foot of rows that also say what they are about.
bool is_bare_foot(const Grid& grid, const Table& table, size_t line) {
  const auto only_numbers = [&](size_t each) {
    return !has_kind(grid, each, Kind::kText) && !has_kind(grid, each, Kind::kDate);
  };
  return line == table.lines.back() && table.lines.size() > 2 && only_numbers(line) &&
         !only_numbers(table.lines.front());
}

class Sums {
 public:
  explicit Sums(const Grid& grid) : grid_(grid) {}

  void add(size_t line) {
    for (const Cell& cell : grid_.cells(line)) {
      if (cell.kind == Kind::kNumber) sums_[cell.column] += value(cell);
    }
  }
  void clear() { sums_.clear(); }

  // Most of its numbers must match, or one if it is plainly called a total, since the others may
  // be averages or shares. Amounts rounded for the file may be a cent or two off their total.
  bool are_in(size_t line) const {
    int balance = 0;
    bool any = false;
    for (const Cell& cell : grid_.cells(line)) {
      if (cell.kind != Kind::kNumber || value(cell) == 0) continue;
      const auto sum = sums_.find(cell.column);
      const bool matches = sum != sums_.end() && std::abs(sum->second - value(cell)) <
                                                     0.025 + 1e-9 * std::abs(sum->second);
      any |= matches;
      balance += matches ? 1 : -1;
    }
    return balance > 0 || (any && is_plain_total(grid_.text(grid_.cells(line).front())));
  }

 private:
  double value(const Cell& cell) const { return to_double(grid_.text(cell)).value_or(0); }

  const Grid& grid_;
  std::map<uint32_t, double> sums_;
};

}  // namespace

bool is_total_label(std::string_view text) {
  constexpr size_t kLongest = 40;
  constexpr auto kWords =
      names("total", "totals", "subtotal", "sum", "totaal", "subtotaal", "totale", "totales",
            "totaux", "somme", "suma", "summe", "zwischensumme", "gesamt", "gesamtsumme",
            "gesamtergebnis", "insgesamt", "eindtotaal");
  if (text.size() > kLongest) return false;
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
    const auto is_word = [&](std::string_view known) {
      return std::ranges::equal(word, known, [](char a, char b) { return (a | 0x20) == b; });
    };
    if (std::ranges::any_of(kWords, is_word)) return true;
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  return false;
}

void set_totals_apart(const Grid& grid, Table& table) {
  const auto is_candidate = [&](size_t line) {
    return is_labelled_total(grid, line) || is_bare_foot(grid, table, line);
  };
  if (std::ranges::none_of(table.lines, is_candidate)) return;
  Sums all(grid);
  Sums section(grid);
  std::vector<uint32_t> records;
  std::optional<uint32_t> doubtful_row;
  for (const uint32_t line : table.lines) {
    if (is_candidate(line) && (all.are_in(line) || section.are_in(line))) {
      table.total_lines.push_back(line);
      section.clear();
      continue;
    }
    if (is_labelled_total(grid, line)) doubtful_row = grid.row_of(line);
    records.push_back(line);
    all.add(line);
    section.add(line);
  }
  table.lines = std::move(records);
  if (doubtful_row) {
    table.notes.push_back(fmt::format(
        "Row {} is labelled as a total but is not the sum of the rows above it, so it is among the "
        "rows. Check it before adding them up.",
        *doubtful_row));
  }
}

}  // namespace erp_bridge::sheets
