#include "backends/sheets/totals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "backends/common/text.h"
#include "backends/sheets/total_label.h"

namespace erp_bridge::sheets {
namespace {

// The cells of a line, or those of one of the tables that stand side by side in it.
using Part = std::span<const Cell>;

bool has_kind(Part part, Kind kind) { return std::ranges::count(part, kind, &Cell::kind) > 0; }

// Among the cells before its first number. Empty if it has none.
std::string_view total_label_of(const Grid& grid, Part part) {
  for (const Cell& cell : part) {
    if (cell.kind != Kind::kText) break;
    if (is_total_label(grid.text(cell)))
      return has_kind(part, Kind::kNumber) ? grid.text(cell) : "";
  }
  return "";
}

class Sums {
 public:
  explicit Sums(const Grid& grid) : grid_(grid) {}

  void add(Part part) {
    for (const Cell& cell : part) {
      if (cell.kind != Kind::kNumber) continue;
      Sum& sum = sums_[cell.column];
      sum.value += value(cell);
      ++sum.terms;
    }
  }
  void clear() { sums_.clear(); }
  void clear(Part part) {
    sums_.erase(sums_.lower_bound(part.front().column), sums_.upper_bound(part.back().column));
  }

  // How many rows it adds up, or 0. Most of its numbers must match, or one if it is plainly called
  // a total, since the others may be averages or shares. Amounts rounded for the file may be a cent
  // or two off their total.
  size_t rows_added_up_by(Part part) const {
    int balance = 0;
    size_t rows = 0;
    for (const Cell& cell : part) {
      if (cell.kind != Kind::kNumber || value(cell) == 0) continue;
      const auto sum = sums_.find(cell.column);
      const bool matches = sum != sums_.end() && std::abs(sum->second.value - value(cell)) <
                                                     0.025 + 1e-9 * std::abs(sum->second.value);
      if (matches) rows = std::max(rows, sum->second.terms);
      balance += matches ? 1 : -1;
    }
    return balance > 0 || is_total_label(split(grid_.text(part.front()), ' ').back()) ? rows : 0;
  }

 private:
  struct Sum {
    double value = 0;
    size_t terms = 0;
  };

  double value(const Cell& cell) const { return to_double(grid_.text(cell)).value_or(0); }

  const Grid& grid_;
  std::map<uint32_t, Sum> sums_;
};

// A part that equals the sum above it, which a record can do by chance.
struct Match {
  size_t line = 0;
  Part part;
  std::string own_words;
  bool is_convincing = false;
};

class TotalFinder {
 public:
  TotalFinder(const Grid& grid, const Table& table) : grid_(grid), table_(table) {}

  bool has_candidates() const {
    return std::ranges::any_of(
        table_.lines, [&](size_t line) { return mentions_total(line) || is_bare_foot(line); });
  }

  std::vector<Match> totals() const {
    // Several subtotals vouch for one another.
    size_t plain = 0;
    std::set<std::string> others;
    for (const Match& match : scan([](const Match&) { return true; })) {
      if (match.own_words.empty()) {
        ++plain;
      } else {
        others.insert(match.own_words);
      }
    }
    return scan([&](const Match& match) {
      return match.is_convincing || (match.own_words.empty() ? plain : others.size()) > 1;
    });
  }

 private:
  template <class Accept>
  std::vector<Match> scan(Accept accept) const {
    std::vector<Match> found;
    Sums all(grid_);
    Sums section(grid_);
    for (const uint32_t line : table_.lines) {
      const std::vector<Part> parts = parts_of(line);
      for (const Part part : parts) {
        const bool is_candidate =
            !total_label_of(grid_, part).empty() || is_bare_foot(line) ||
            (parts.size() > 1 && !has_kind(part, Kind::kText) && !has_kind(part, Kind::kDate));
        const size_t rows =
            is_candidate ? std::max(all.rows_added_up_by(part), section.rows_added_up_by(part)) : 0;
        if (Match match = rows > 0 ? judge(line, part, rows) : Match(); rows > 0 && accept(match)) {
          found.push_back(std::move(match));
          parts.size() == 1 ? section.clear() : section.clear(part);
        } else {
          all.add(part);
          section.add(part);
        }
      }
    }
    return found;
  }

  // Two signs of three convince: a label as totals have, several rows added up, and a closing
  // place.
  Match judge(size_t line, Part part, size_t rows) const {
    std::string words = own_words_of(total_label_of(grid_, part));
    const auto names_the_group = [&](size_t above) {
      return above < line && std::ranges::any_of(
                                 grid_.cells(above),
                                 [&](const Cell& cell) { return fold(grid_.text(cell)) == words; });
    };
    if (names_the_group(line - 1) || names_the_group(line - rows - 1)) words.clear();
    const bool closes = line == table_.lines.back() || grid_.has_gap_before(line + 1) ||
                        std::ranges::none_of(grid_.cells(line + 1), [&](const Cell& cell) {
                          return cell.kind == Kind::kNumber && cell.column >= part.front().column &&
                                 cell.column <= part.back().column;
                        });
    const bool is_convincing =
        words.empty() ? rows > 1 || closes : rows > 1 && closes && !has_kind(part, Kind::kDate);
    return {line, part, std::move(words), is_convincing};
  }

  bool mentions_total(size_t line) const {
    return std::ranges::any_of(grid_.cells(line), [&](const Cell& cell) {
      return cell.kind == Kind::kText && is_total_label(grid_.text(cell));
    });
  }

  // Numbers alone, at the foot of rows that also say what they are about.
  bool is_bare_foot(size_t line) const {
    const auto only_numbers = [&](size_t each) {
      return !has_kind(grid_.cells(each), Kind::kText) && !has_kind(grid_.cells(each), Kind::kDate);
    };
    return line == table_.lines.back() && table_.lines.size() > 2 && only_numbers(line) &&
           !only_numbers(table_.lines.front());
  }

  std::vector<Part> parts_of(size_t line) const {
    Part rest = grid_.cells(line);
    if (!mentions_total(line)) return {rest};
    std::vector<Part> parts;
    for (size_t i = 1; i < rest.size(); ++i) {
      if (!starts_another_table(line, rest.first(i), rest.subspan(i))) continue;
      parts.push_back(rest.first(i));
      rest = rest.subspan(std::exchange(i, 0));
    }
    parts.push_back(rest);
    return parts;
  }

  bool starts_another_table(size_t line, Part left, Part right) const {
    const Cell& cell = right.front();
    const auto column_of = [&](const Cell& each) {
      return std::ranges::lower_bound(table_.columns, each.column, {}, &Column::position);
    };
    const bool is_named = !column_of(cell)->header.empty();
    const bool after_empty_column =
        column_of(cell) - column_of(left.back()) < cell.column - left.back().column;
    const bool is_label =
        (cell.kind == Kind::kText || cell.kind == Kind::kDate) && !is_placeholder(grid_.text(cell));
    if (!is_named || (!after_empty_column && !is_label)) return false;
    const bool after_total = !total_label_of(grid_, left).empty();
    // Numbers alone are another table's if that goes on below the total.
    if (!is_label) {
      return after_total && grid_.find(line + 1, cell.column) != nullptr &&
             grid_.find(line + 1, left.back().column) == nullptr;
    }
    // A currency or a unit is repeated from the row above.
    const Cell* above = grid_.find(line - 1, cell.column);
    const bool is_new = above != nullptr && grid_.text(*above) != grid_.text(cell);
    if (after_empty_column) {
      return is_total_label(grid_.text(cell)) ||
             (after_total && (is_new || (above != nullptr && right.size() > 1)));
    }
    return after_total && is_new && right.size() > 1 && right[1].kind == Kind::kNumber;
  }

  const Grid& grid_;
  const Table& table_;
};

}  // namespace

void set_totals_apart(Grid& grid, Table& table) {
  const TotalFinder finder(grid, table);
  if (!finder.has_candidates()) return;
  std::map<size_t, std::vector<Part>> totals;
  for (const Match& match : finder.totals()) totals[match.line].push_back(match.part);
  std::vector<uint32_t> records;
  std::optional<uint32_t> doubtful_row;
  std::optional<Address> first_erased;
  for (const uint32_t line : table.lines) {
    const auto found = totals.find(line);
    const std::span<Cell> cells = grid.cells(line);
    if (found == totals.end()) {
      if (!total_label_of(grid, cells).empty()) doubtful_row = grid.row_of(line);
      records.push_back(line);
      continue;
    }
    size_t covered = 0;
    for (const Part part : found->second) covered += part.size();
    (covered == cells.size() ? table.total_lines : records).push_back(line);
    if (covered == cells.size()) continue;
    for (const Part part : found->second) {
      if (!first_erased) first_erased = Address{part.front().column, grid.row_of(line)};
      std::ranges::for_each(
          cells.subspan(static_cast<size_t>(part.data() - cells.data()), part.size()), Grid::erase);
    }
  }
  table.lines = std::move(records);
  if (first_erased) {
    table.notes.push_back(
        fmt::format("Tables stand side by side. Totals beside another table's record, as at {}, "
                    "are given as null, so that nothing counts twice.",
                    first_erased->to_string()));
  }
  if (doubtful_row) {
    table.notes.push_back(
        fmt::format("Row {} is labelled as a total but is not clearly the sum of the rows above "
                    "it, so it is among the rows. Check it before adding them up.",
                    *doubtful_row));
  }
}

}  // namespace erp_bridge::sheets
