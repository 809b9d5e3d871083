#include "backends/sheets/sheet.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/privacy/subject.h"
#include "backends/sheets/column_types.h"
#include "backends/sheets/layout.h"
#include "backends/sheets/total_label.h"
#include "backends/sheets/totals.h"

namespace erp_bridge::sheets {
namespace {

constexpr size_t kLongestName = 200;

bool is_ordinary(const Column& column) {
  return column.classification.data_class == privacy::DataClass::kOrdinary;
}

std::string label_at(const Grid& grid, std::optional<size_t> line, uint32_t column) {
  const Cell* cell = line ? grid.find(*line, column) : nullptr;
  return cell != nullptr ? excerpt(grid.text(*cell), kLongestName) : "";
}

// A merged cell holds its text in its first column only.
std::string label_spanning(const Grid& grid, std::optional<size_t> line, uint32_t column) {
  if (!line) return "";
  const auto cells = grid.cells(*line);
  const auto after = std::ranges::upper_bound(cells, column, {}, &Cell::column);
  return after == cells.begin() ? "" : label_at(grid, line, (after - 1)->column);
}

// An unquoted separator inside a value pushes the rest of its row into the wrong columns.
void refuse_overlong_rows(const Grid& grid, const Block& block) {
  if (grid.separator == 0 || !block.header) return;
  for (const uint32_t line : block.lines) {
    if (grid.cells(line).back().column <= grid.fields[*block.header]) continue;
    throw Error(
        "row {} has {} fields and the header in row {} has {}. Put quotes around values that hold "
        "the separator, or name the further columns.",
        grid.row_of(line), grid.fields[line], grid.row_of(*block.header),
        grid.fields[*block.header]);
  }
}

// For each column that has a name or a value: its first value, and others from top to bottom.
std::map<uint32_t, std::vector<std::string>> samples_of(const Grid& grid, const Block& block) {
  std::vector<size_t> filled;
  for (const uint32_t line : block.lines) {
    for (const Cell& cell : grid.cells(line)) {
      if (cell.column >= filled.size()) filled.resize(cell.column + 1);
      ++filled[cell.column];
    }
  }
  std::map<uint32_t, std::vector<std::string>> samples;
  std::vector<size_t> to_skip(filled.size());
  for (const uint32_t line : block.lines) {
    for (const Cell& cell : grid.cells(line)) {
      if (to_skip[cell.column]-- > 0) continue;
      to_skip[cell.column] = filled[cell.column] / privacy::kSampleSize;
      std::vector<std::string>& sample = samples[cell.column];
      if (sample.empty() || line != block.lines.back() || !is_total_label(grid.text(cell))) {
        sample.emplace_back(grid.text(cell));
      }
    }
  }
  if (block.header) {
    for (const Cell& cell : grid.cells(*block.header)) samples.try_emplace(cell.column);
  }
  return samples;
}

// What opens the block, and what stands alone on a line above its header.
std::vector<std::string> titles_of(const Grid& grid, const Block& block) {
  std::vector<std::string> titles;
  for (size_t line = block.begin; line < block.top(); ++line) {
    if (line == block.begin || grid.cells(line).size() == 1) {
      titles.push_back(label_at(grid, line, grid.cells(line).front().column));
    }
  }
  return titles;
}

privacy::Subject subject_of(const Grid& grid, const Block& block, std::string_view sheet,
                            const std::map<uint32_t, std::vector<std::string>>& samples) {
  std::vector<privacy::ColumnEvidence> columns;
  for (const auto& [position, sample] : samples) {
    const Cell* cell = block.header ? grid.find(*block.header, position) : nullptr;
    if (cell != nullptr)
      columns.push_back({sheet, grid.text(*cell).substr(0, kLongestName), sample});
  }
  return privacy::subject_of_sheet(join(titles_of(grid, block), "/") + "/" + std::string(sheet),
                                   columns);
}

std::vector<Column> columns_of(const Grid& grid, const Block& block, std::string_view sheet) {
  const auto samples = samples_of(grid, block);
  const bool has_unnamed = std::ranges::any_of(
      samples, [&](const auto& each) { return label_at(grid, block.header, each.first).empty(); });
  const privacy::Subject subject = subject_of(grid, block, sheet, samples);
  std::vector<Column> columns;
  for (const auto& [position, sample] : samples) {
    Column column{label_at(grid, block.header, position), position};
    if (column.name.empty()) column.name = label_at(grid, block.groups, position);
    column.unit = label_at(grid, block.units, position);
    if (column.unit == kNoUnit) column.unit.clear();

    // Whatever might be the column's real name counts, in case the header was misjudged.
    std::vector<std::string> labels = {column.name};
    if (block.groups)
      labels.push_back(label_spanning(grid, block.groups, position) + " " + column.name);
    if (!column.unit.empty()) labels.push_back(column.unit);
    if (has_unnamed && !sample.empty()) labels.push_back(excerpt(sample.front(), kLongestName));
    if (column.name.empty() && samples.contains(position - 1)) {
      labels.push_back(label_spanning(grid, block.header, position));
    }
    for (const std::string& label : labels) {
      if (is_ordinary(column))
        column.classification = privacy::classify(
            {.table = sheet, .name = label, .sample = sample, .subject = subject});
    }
    for (const size_t line : block.possible_headers) {
      const std::string label = label_at(grid, line, position);
      if (!is_ordinary(column) || label.empty()) continue;
      const std::array below = {label_at(grid, line + 1, position)};
      column.classification =
          privacy::classify({.table = sheet, .name = label, .subject = subject});
      if (is_ordinary(column)) column.classification = privacy::classify({sheet, label, below});
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

// Columns of one name get their group's before it, or else their letter after it.
void make_names_unique(std::vector<Column>& columns, const Grid& grid, const Block& block) {
  std::map<std::string, int> uses;
  for (const Column& column : columns) ++uses[fold(column.name)];
  std::set<std::string> taken;
  for (Column& column : columns) {
    const std::string letter = Address{column.position}.to_string();
    column.header = column.name;
    if (column.name.empty()) {
      column.name = letter;
    } else if (uses[fold(column.name)] > 1) {
      column.name = trim(label_spanning(grid, block.groups, column.position) + " " + column.name);
    }
    while (!taken.insert(fold(column.name)).second) column.name += " (" + letter + ")";
  }
}

Table table_of(Grid& grid, const Block& block, std::string_view sheet, DecimalMark mark) {
  refuse_overlong_rows(grid, block);
  Table table{.columns = columns_of(grid, block, sheet), .lines = block.lines};
  make_names_unique(table.columns, grid, block);
  table.area = {grid.row_of(block.top()),
                grid.row_of(block.lines.empty() ? *block.header : block.lines.back()),
                table.columns.front().position, table.columns.back().position};
  if (block.units)
    table.notes.push_back(
        fmt::format("Row {} gives the columns' units.", grid.row_of(*block.units)));
  type_cells(grid, table, mark);
  set_totals_apart(grid, table);
  describe_columns(grid, table);
  return table;
}

// Also gives `below` its title.
Table preamble_of(Grid& grid, const Block& block, Table& below, std::string_view sheet,
                  DecimalMark mark) {
  Block above{.begin = block.begin, .lines = std::vector<uint32_t>(block.top() - block.begin)};
  std::iota(above.lines.begin(), above.lines.end(), static_cast<uint32_t>(block.begin));
  Table preamble = table_of(grid, above, sheet, mark);
  preamble.is_preamble = true;
  preamble.hidden = below.hidden;
  // Several lines under a word such as "Passwords" are a list, not a title.
  if (above.lines.size() == 1 || std::ranges::all_of(preamble.columns, is_ordinary)) {
    std::vector<std::string> parts;
    for (const uint32_t line : above.lines) {
      if (grid.cells(line).size() == 1)
        parts.push_back(label_at(grid, line, grid.cells(line)[0].column));
    }
    below.title = join(parts, " / ");
  }
  for (Column& column : preamble.columns) {
    const auto same =
        std::ranges::lower_bound(below.columns, column.position, {}, &Column::position);
    if (same == below.columns.end() || same->position != column.position) continue;
    if (!is_ordinary(*same)) column.classification = same->classification;
    column.header = same->header;
  }
  return preamble;
}

}  // namespace

Sheet Sheet::understand(Grid grid, std::string_view name, DecimalMark mark) {
  Sheet sheet{std::move(grid)};
  for (const Block& block : find_blocks(sheet.grid, name)) {
    if (!block.header && block.lines.empty()) continue;
    Table table = table_of(sheet.grid, block, name, mark);
    if (!block.header) {
      table.notes.emplace_back(
          "No header row was found, so the columns are named by their letters.");
    }
    for (const std::string& title : titles_of(sheet.grid, block)) {
      if (!table.hidden) table.hidden = privacy::why_title_hides(title);
    }
    if (block.top() > block.begin) {
      sheet.tables.push_back(preamble_of(sheet.grid, block, table, name, mark));
    }
    sheet.tables.push_back(std::move(table));
  }
  return sheet;
}

const Table* Sheet::main_table(const Area& area) const {
  const Table* best = nullptr;
  std::pair<bool, size_t> best_score;
  for (const Table& table : tables) {
    const Area shared = table.area.intersection(area);
    if (shared.first_row > shared.last_row || shared.first_column > shared.last_column) continue;
    const std::pair score(!table.is_preamble, (within(table.lines, area).size() + 1) *
                                                  (shared.last_column - shared.first_column + 1));
    if (score > best_score) std::tie(best_score, best) = std::pair(score, &table);
  }
  return best;
}

std::span<const uint32_t> Sheet::within(const std::vector<uint32_t>& lines,
                                        const Area& area) const {
  const auto row = [&](uint32_t line) { return grid.row_of(line); };
  const auto first = std::ranges::lower_bound(lines, area.first_row, {}, row);
  return {first, std::ranges::upper_bound(first, lines.end(), area.last_row, {}, row)};
}

}  // namespace erp_bridge::sheets
