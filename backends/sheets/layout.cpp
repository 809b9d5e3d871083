#include "backends/sheets/layout.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/privacy/classifier.h"
#include "backends/privacy/free_text.h"
#include "backends/privacy/subject.h"
#include "backends/sheets/headings.h"
#include "backends/sheets/written_date.h"
#include "backends/sheets/written_number.h"

namespace erp_bridge::sheets {
namespace {

constexpr size_t kLinesAboveHeader = 30;
constexpr size_t kWidestDetail = 3;  // of a line above the header, such as "Exported, date, page"
constexpr size_t kMaxTables = 1000;

// A year or a date can head a column of other things. No other value can.
enum class Shape { kEmpty, kWord, kYear, kDate, kValue };

// Of a line below a header. A doubtful one is kept as a record, but may be a header.
enum class Role { kNone, kRecord, kDoubtful, kNextTable };

class Layout {
 public:
  Layout(const Grid& grid, std::string_view sheet)
      : grid_(grid), sheet_(sheet), subject_(privacy::subject_of_sheet(sheet)) {}

  std::vector<Block> blocks() const {
    std::vector<Block> found;
    for (size_t line = 0; line < grid_.lines();) {
      if (found.size() == kMaxTables) throw Error("it has over {} tables. Split it.", kMaxTables);
      Block& block = found.emplace_back(head_from(line));
      if (block.header) line = block.units.value_or(*block.header) + 1;
      for (; line < grid_.lines(); ++line) {
        const Role role = role_of(line, block);
        if (role == Role::kNextTable) break;
        if (role != Role::kNone) block.lines.push_back(static_cast<uint32_t>(line));
        if (role == Role::kDoubtful && block.possible_headers.size() < kMaxTables)
          block.possible_headers.push_back(line);
      }
    }
    return found;
  }

 private:
  size_t width(size_t line) const { return line < grid_.lines() ? grid_.cells(line).size() : 0; }

  Shape shape(const Cell* cell) const {
    if (cell == nullptr) return Shape::kEmpty;
    const std::string_view text = grid_.text(*cell);
    if (cell->kind == Kind::kBoolean) return Shape::kValue;
    if (std::ranges::none_of(text, [](char c) { return is_digit(c) || c == '@'; }))
      return Shape::kWord;
    if (cell->kind == Kind::kDate || WrittenDate::parse(text)) return Shape::kDate;
    if (cell->kind == Kind::kNumber || is_code(text) || WrittenNumber::parse(text)) {
      const bool is_year = text.size() == 4 && text >= "1950" && text < "2100" &&
                           std::ranges::all_of(text, is_digit);
      return is_year ? Shape::kYear : Shape::kValue;
    }
    std::string masked(text);
    privacy::mask_free_text(masked);
    return masked == text ? Shape::kWord : Shape::kValue;
  }

  bool is_value(const Cell* cell) const { return shape(cell) > Shape::kWord; }

  bool could_be_header(size_t line) const {
    const bool has_years = std::ranges::count_if(grid_.cells(line), [&](const Cell& cell) {
                             return shape(&cell) == Shape::kYear;
                           }) > 1;
    return std::ranges::all_of(grid_.cells(line), [&](const Cell& cell) {
      const Shape own = shape(&cell);
      if (own == Shape::kWord || own == Shape::kValue) return own == Shape::kWord;
      const auto differs = [&](size_t below) {
        const Shape other = shape(grid_.find(below, cell.column));
        return other != own && other != Shape::kEmpty;
      };
      // An amount in a row of years may happen to look like one.
      return differs(line + 1) || (has_years && own == Shape::kYear && differs(line + 2));
    });
  }

  bool could_open_table(size_t line) const {
    return could_be_header(line) || has_numbered_columns(grid_, line);
  }

  // How many different words of `line` stand in columns where `other` has a value.
  size_t words_against_values(size_t line, size_t other) const {
    std::set<std::string_view> words;
    for (const Cell& cell : grid_.cells(line)) {
      if (is_value(grid_.find(other, cell.column)) && !is_value(&cell) &&
          !is_placeholder(grid_.text(cell))) {
        words.insert(grid_.text(cell));
      }
    }
    return words.size();
  }

  bool heads_values(size_t line) const {
    return std::ranges::any_of(grid_.cells(line), [&](const Cell& cell) {
      return is_value(grid_.find(line + 1, cell.column));
    });
  }

  bool has_column_missing_from(size_t line, size_t other) const {
    return std::ranges::any_of(grid_.cells(line), [&](const Cell& cell) {
      return grid_.find(other, cell.column) == nullptr;
    });
  }

  // Whether what stands above `line`, at most `widest` cells wide, is only a title, details of the
  // export or names of groups. A table's own first row must never pass for its header.
  bool is_better_header(size_t line, size_t current, size_t widest) const {
    const bool shares_the_names = line == current + 1 && widest > 1 && width(line) > 1 &&
                                  has_column_missing_from(line, current) &&
                                  has_column_missing_from(current, line);
    if ((width(line) <= widest && !shares_the_names) || !could_open_table(line)) return false;
    const size_t body = std::max({width(line + 1), width(line + 2), width(line + 3)});
    if (body == 0) return widest == 1;
    return body > widest && (widest == 1 || heads_values(line) ||
                             (grid_.has_gap_before(line) && width(line) >= 2 * widest));
  }

  // Such as "(kg)" and "EUR", each above a value.
  bool is_units(size_t line) const {
    constexpr size_t kLongestUnit = 12;
    return width(line) > 0 && width(line - 1) > 1 &&
           std::ranges::all_of(grid_.cells(line), [&](const Cell& cell) {
             const std::string_view text = grid_.text(cell);
             if (text == kNoUnit) return true;
             return text.size() <= kLongestUnit && !is_value(&cell) && !is_placeholder(text) &&
                    is_value(grid_.find(line + 1, cell.column)) &&
                    // A word in the first column is a record's name, or a section's.
                    (cell.column > grid_.cells(line - 1).front().column || width(line) > 1);
           });
  }

  Block head_from(size_t begin) const {
    size_t header = begin;
    size_t widest = width(begin);
    // The title of a table with a single column.
    if (widest == 1 && width(begin + 1) == 1 && grid_.has_gap_before(begin + 1) &&
        !is_value(&grid_.cells(begin + 1).front()) && width(begin + 2) == 1 &&
        !grid_.has_gap_before(begin + 2) && !names_personal_data(begin)) {
      ++header;
    }
    const size_t end = std::min(grid_.lines(), begin + kLinesAboveHeader + 1);
    for (size_t line = header + 1; line < end; ++line) {
      const bool is_past_a_table = grid_.has_gap_before(line) && line > header + 2 &&
                                   width(header) > 1 && heads_values(header) &&
                                   heads_values(header + 1);
      if (is_past_a_table) break;
      if (is_better_header(line, header, widest)) {
        header = line;
      } else if (width(line) > kWidestDetail) {
        break;
      }
      widest = std::max(widest, width(line));
    }
    Block block{.begin = begin};
    if (!could_open_table(header)) return block;
    block.header = header;
    if (header > begin && width(header - 1) > 1 && !grid_.has_gap_before(header) &&
        could_be_header(header - 1)) {
      block.groups = header - 1;
    }
    if (is_units(header + 1)) block.units = header + 1;
    return block;
  }

  privacy::DataClass class_named_by(const Cell& cell) const {
    constexpr size_t kLongestName = 40;
    if (cell.length > kLongestName) return privacy::DataClass::kOrdinary;
    const auto [known, is_new] = classes_.try_emplace(grid_.text(cell));
    if (is_new)
      known->second =
          privacy::classify({.table = sheet_, .name = known->first, .subject = subject_})
              .data_class;
    return known->second;
  }

  // "Email", "Phone" and "Manager" are too common as values to count.
  bool names_personal_data(size_t line) const {
    return std::ranges::any_of(grid_.cells(line), [&](const Cell& cell) {
      using enum privacy::DataClass;
      const auto found = class_named_by(cell);
      if (found == kPersonName) return fold(grid_.text(cell)).find("name") != std::string::npos;
      return found != kOrdinary && found != kEmail && found != kPhone && found != kCustomerName;
    });
  }

  // Empty rows mean nothing in a file that has them between all of its rows.
  bool stands_apart(size_t line) const {
    if (!grid_.has_gap_before(line)) return false;
    const auto gap = [&](size_t each) { return grid_.row_of(each) - grid_.row_of(each - 1); };
    return line < 2 || line + 1 == grid_.lines() ||
           gap(line) > std::min(gap(line - 1), gap(line + 1));
  }

  // An empty row alone does not end a table: what follows must look like a header.
  Role role_of(size_t line, const Block& block) const {
    if (is_ruler(line) || (block.header && same_text(line, *block.header))) return Role::kNone;
    const bool titled = stands_apart(line) && width(line) == 1;
    const bool apart =
        stands_apart(line) || (line > 0 && width(line - 1) == 1 && stands_apart(line - 1));
    if (titled) ++line;
    const auto starts_as_value = [&](const Cell& cell) {
      return is_digit(grid_.text(cell).front());
    };
    if (block.lines.empty() || width(line) < 2 || width(line + 1) == 0 ||
        (!apart && std::ranges::any_of(grid_.cells(line), starts_as_value))) {
      return Role::kRecord;
    }
    if (apart && has_numbered_columns(grid_, line) && starts_with_column_name(grid_, line))
      return Role::kNextTable;
    const size_t last = block.lines.back();
    const size_t header = block.header.value_or(last);
    const size_t clashes = words_against_values(line, last);
    if ((!apart && clashes == 0) || !could_be_header(line) || same_text(line, header))
      return Role::kRecord;

    const bool heads = words_against_values(line, line + 1) > 0;
    const bool changes_shape = words_against_values(line + 1, last) > 0 ||
                               words_against_values(last, line + 1) > 0 ||
                               width(line) > std::max(width(header), width(last));
    const bool is_named = has_only_column_names(grid_, line);
    if (apart && is_named && heads) return Role::kNextTable;
    const bool is_personal = is_named || names_personal_data(line);
    const bool is_likely = is_named || (clashes > 0 && starts_with_column_name(grid_, line)) ||
                           clashes > 1 || (clashes > 0 && (is_personal || titled)) ||
                           (changes_shape && (clashes > 0 || heads));
    // A record taken for a header would be shown, and would end the protection of its columns.
    const auto is_protected = [&](const Cell& cell) {
      return class_named_by(cell) != privacy::DataClass::kOrdinary;
    };
    if (apart && is_likely &&
        ((changes_shape && heads) || std::ranges::none_of(grid_.cells(header), is_protected))) {
      return Role::kNextTable;
    }
    return is_personal && !titled ? Role::kDoubtful : Role::kRecord;
  }

  bool same_text(size_t line, size_t other) const {
    return width(line) > 1 && std::ranges::equal(grid_.cells(line), grid_.cells(other),
                                                 [&](const Cell& a, const Cell& b) {
                                                   return a.column == b.column &&
                                                          grid_.text(a) == grid_.text(b);
                                                 });
  }

  bool is_ruler(size_t line) const {
    return std::ranges::all_of(grid_.cells(line), [&](const Cell& cell) {
      return cell.length > 2 &&
             grid_.text(cell).find_first_not_of("-=_`") == std::string_view::npos;
    });
  }

  const Grid& grid_;
  std::string_view sheet_;
  privacy::Subject subject_;
  mutable std::unordered_map<std::string_view, privacy::DataClass> classes_;  // of cells' texts
};

}  // namespace

std::vector<Block> find_blocks(const Grid& grid, std::string_view sheet) {
  return Layout(grid, sheet).blocks();
}

}  // namespace erp_bridge::sheets
