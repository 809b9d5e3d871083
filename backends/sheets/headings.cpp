#include "backends/sheets/headings.h"

#include <algorithm>
#include <functional>

#include "backends/common/text.h"
#include "backends/privacy/classifier_words.h"
#include "backends/sheets/written_number.h"

namespace erp_bridge::sheets {
namespace {

bool is_column_name(std::string_view text) {
  static const privacy::Terms known(
      "name first last contact employee person rep customer client supplier vendor company team "
      "department region country city branch product item article sku model style category account "
      "project description code id no number date month week year size amount price qty quantity "
      "budget target mobile phone tel email address notes role artikel produkt kunde mitarbeiter "
      "bezeichnung land produit nom pays producto cliente nombre naam klant regio");
  constexpr size_t kLongest = 30;
  if (text.size() > kLongest || std::ranges::any_of(text, is_digit)) return false;
  return privacy::Words(text).are_only(known);
}

// The short numbers that follow the line's first cell. None if it has any longer value.
std::vector<double> short_numbers_of(const Grid& grid, size_t line) {
  constexpr size_t kLongest = 4;
  std::vector<double> numbers;
  if (line >= grid.lines()) return numbers;
  for (const Cell& cell : grid.cells(line)) {
    std::string_view text = grid.text(cell);
    if (text.ends_with('%')) text.remove_suffix(1);
    if (std::ranges::none_of(text, [](char c) { return is_digit(c) || c == '@'; })) continue;
    const auto number = text.size() <= kLongest ? to_double(text) : std::nullopt;
    if (!number || cell.column == 1) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

bool is_year(double number) { return number >= 1950 && number < 2100; }

bool has_even_steps(const std::vector<double>& numbers) {
  if (numbers.size() < (std::ranges::all_of(numbers, is_year) ? 2U : 3U)) return false;
  const double step = numbers[1] - numbers[0];
  return step != 0 && std::ranges::adjacent_find(numbers, [&](double a, double b) {
                        return b - a != step;
                      }) == numbers.end();
}

}  // namespace

bool has_only_column_names(const Grid& grid, size_t line) {
  return std::ranges::all_of(grid.cells(line),
                             [&](const Cell& cell) { return is_column_name(grid.text(cell)); });
}

bool starts_with_column_name(const Grid& grid, size_t line) {
  return is_column_name(grid.text(grid.cells(line).front()));
}

bool has_numbered_columns(const Grid& grid, size_t line) {
  const std::vector<double> numbers = short_numbers_of(grid, line);
  if (numbers.empty() || line + 1 >= grid.lines()) return false;
  const bool has_years = std::ranges::all_of(numbers, is_year);
  // In a form, such as "Account, 12" over "Amount, 50", each line starts with a name.
  const bool has_corner =
      grid.cells(line).front().column > grid.cells(line + 1).front().column ||
      (starts_with_column_name(grid, line) && !starts_with_column_name(grid, line + 1));
  const bool rises = std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  if (has_corner && (has_years || (rises && grid.cells(line).size() > 2))) return true;
  const auto is_alike = [&](size_t below) {
    const std::vector<double> others = short_numbers_of(grid, below);
    return has_even_steps(others) ||
           (numbers.size() == 1 && others.size() == 1 && is_year(others[0]));
  };
  const bool has_third_line = line + 2 < grid.lines();
  if (numbers.size() == 1)
    return has_years && grid.cells(line).size() == 2 && has_third_line && !is_alike(line + 2);
  // Figures can go 10, 20, 30 too, so without a name in the corner only counting or years will do.
  const bool counts = numbers[0] == 1 && numbers[1] == 2;
  return (counts || has_years) && has_even_steps(numbers) && !is_alike(line + 1) &&
         !is_alike(line + 2);
}

}  // namespace erp_bridge::sheets
