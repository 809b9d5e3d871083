#include "backends/sheets/column_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <set>

#include "backends/common/text.h"
#include "backends/sheets/dotted_codes.h"
#include "backends/sheets/written_date.h"

namespace erp_bridge::sheets {
namespace {

// Calls visit(index of the column, cell, line) for each filled cell, in reading order.
template <class AnyGrid, class Visit>
void for_each_cell(AnyGrid& grid, const Table& table, Visit visit) {
  if (table.columns.empty()) return;
  const uint32_t first = table.columns.front().position;
  std::vector<uint32_t> index_of(table.columns.back().position - first + 1);
  for (uint32_t i = 0; i < table.columns.size(); ++i)
    index_of[table.columns[i].position - first] = i;
  for (const uint32_t line : table.lines) {
    for (auto& cell : grid.cells(line)) {
      if (cell.length > 0) visit(index_of[cell.column - first], cell, line);
    }
  }
}

// Cells that can be read in only one of two ways: point or comma, day or month first.
struct Votes {
  bool first = false;
  bool second = false;

  void add(bool fits_first, bool fits_second) {
    first |= fits_first && !fits_second;
    second |= fits_second && !fits_first;
  }
  void add(const Votes& other) {
    first |= other.first;
    second |= other.second;
  }
  bool any() const { return first || second; }
  std::optional<bool> for_first() const {
    return first != second ? std::optional(first) : std::nullopt;
  }
};

// A spreadsheet exports its booleans in its own language, in capitals.
std::optional<bool> boolean_of(std::string_view text) {
  if (text == "WAHR" || text == "VRAI" || text == "VERDADERO") return true;
  if (text == "FALSCH" || text == "FAUX" || text == "FALSO") return false;
  if (text.size() != 4 && text.size() != 5) return std::nullopt;
  const std::string lower = ascii_lower(text);
  return lower == "true" || lower == "false" ? std::optional(lower == "true") : std::nullopt;
}

struct Survey {
  size_t numbers = 0;
  size_t dates = 0;
  size_t booleans = 0;
  size_t words = 0;
  size_t codes = 0;
  size_t short_dates = 0;  // among the words
  bool has_fractions = false;
  bool has_final_zeros = false;  // after a mark, as in 4000.10
  bool has_percentages = false;
  bool has_ambiguous_comma = false;
  std::bitset<256> currencies;
  Votes point;
  Votes day_first;
  std::string first_ambiguous_number;
  std::string first_ambiguous_date;
  std::string first_uncalculated;

  void add(const Grid& grid, const Cell& cell, size_t line) {
    const std::string_view text = grid.text(cell);
    const auto remember = [&](std::string& first) {
      if (first.empty()) first = Address{cell.column, grid.row_of(line)}.to_string();
    };
    if (cell.kind == Kind::kNumber) {
      ++numbers;
      currencies.set(cell.currency);
      has_fractions |= text.find('.') != std::string_view::npos;
    } else if (cell.kind != Kind::kText) {
      ++(cell.kind == Kind::kDate ? dates : booleans);
    } else if (const auto number = WrittenNumber::parse(text)) {
      ++numbers;
      currencies.set(number->currency);
      has_fractions |= number->fits_point != number->fits_comma;
      has_final_zeros |= text.ends_with('0') && text.find_first_of(".,") != std::string_view::npos;
      has_percentages |= number->percent;
      point.add(number->fits_point, number->fits_comma);
      if (!number->is_ambiguous()) return;
      remember(first_ambiguous_number);
      has_ambiguous_comma |= text.find(',') != std::string_view::npos;
    } else if (const auto date = WrittenDate::parse(text)) {
      ++dates;
      day_first.add(date->day_first.has_value(), date->month_first.has_value());
      if (date->is_ambiguous()) remember(first_ambiguous_date);
    } else if (text == kUncalculated) {
      remember(first_uncalculated);
    } else if (!is_placeholder(text)) {
      ++(is_code(text) ? codes : boolean_of(text) ? booleans : words);
      if (has_short_year(text)) ++short_dates;
    }
  }
};

// What is done to the cells of one column.
struct Plan {
  bool numbers = false;
  bool numbers_as_text = false;
  DecimalMark mark = DecimalMark::kAuto;
  bool dates = false;
  bool day_first = true;
  bool booleans = false;
};

bool holds_identifiers(const Column& column) {
  using enum privacy::DataClass;
  const auto found = column.classification.data_class;
  return found == kPhone || found == kNationalId || found == kTaxId || found == kBankAccount ||
         found == kIpAddress;
}

// 00123 makes 10456 below it a code too. Among amounts it is only an odd cell.
bool is_numeric(const Survey& survey, const Column& column) {
  const bool holds_codes = survey.codes > 0 && !survey.has_fractions;
  return survey.numbers > 0 && survey.numbers >= survey.words && !holds_codes &&
         !holds_identifiers(column);
}

std::string_view sign_of(std::string_view currency) {
  return currency.substr(0, currency.find(" ("));
}

// A bare $ beside $ (USD) is no second currency.
std::set<std::string_view> currencies_of(const Grid& grid, const Survey& survey) {
  std::set<std::string_view> found;
  for (size_t i = 1; i < survey.currencies.size(); ++i) {
    if (!survey.currencies[i]) continue;
    found.insert(grid.name_of(static_cast<Currency>(i)));
  }
  for (const std::string_view name : std::set(found)) {
    if (sign_of(name) != name) found.erase(sign_of(name));
  }
  return found;
}

void plan_numbers(Plan& plan, Column& column, const Survey& survey, Votes table,
                  DecimalMark fallback, const Grid& grid, std::span<const uint32_t> lines) {
  const char separator = grid.separator;
  plan.numbers = is_numeric(survey, column);
  plan.numbers_as_text = !plan.numbers && (survey.codes > 0 || holds_identifiers(column));
  if (!plan.numbers) return;
  const std::set<std::string_view> currencies = currencies_of(grid, survey);
  if (currencies.size() > 1) {
    plan = {.numbers_as_text = true};
    column.notes.emplace_back("has amounts in several currencies, which are given as text");
    return;
  }
  if (!currencies.empty()) {
    column.unit = sign_of(*currencies.begin());
  } else if (survey.has_final_zeros && holds_dotted_codes(grid, lines, column)) {
    plan = {.numbers_as_text = true};
    column.notes.emplace_back(
        "is given as text, since as numbers its codes would lose a final zero");
    return;
  }
  if (survey.has_percentages)
    column.notes.emplace_back("has percentages, given as fractions: 5% is 0.05");
  if (survey.first_ambiguous_number.empty()) return;

  // Where the comma is the decimal mark, spreadsheets save with semicolons.
  const bool is_comma_file = separator == ',' && !survey.point.any();
  const Votes votes = survey.point.any() ? survey.point : table;
  if (const auto by_point = votes.for_first()) {
    plan.mark = *by_point ? DecimalMark::kPoint : DecimalMark::kComma;
  } else if (is_comma_file && !survey.has_ambiguous_comma) {
    plan.mark = DecimalMark::kPoint;
  } else if (fallback != DecimalMark::kAuto) {
    plan.mark = fallback;
  } else if (is_comma_file) {
    plan.mark = DecimalMark::kPoint;
    column.notes.push_back(fmt::format(
        "has commas in numbers, as in {}, read as separating thousands; if they are decimal marks, "
        "set SHEETS_DECIMAL_MARK=comma",
        survey.first_ambiguous_number));
  } else if (separator == 0) {
    column.notes.push_back(fmt::format(
        "has numbers stored as text that are ambiguous, and stay text: the mark in {} may be a "
        "decimal mark or separate thousands",
        survey.first_ambiguous_number));
  } else {
    column.problem = fmt::format(
        "the number in {} is ambiguous: its point or comma may be a decimal mark or separate "
        "thousands. Save the file as .xlsx, or set SHEETS_DECIMAL_MARK to point or comma.",
        survey.first_ambiguous_number);
  }
}

void plan_dates(Plan& plan, Column& column, const Survey& survey, Votes table) {
  plan.dates = survey.dates > 0 && survey.dates >= survey.words;
  if (survey.short_dates * 2 > survey.words) {
    column.notes.emplace_back(
        "has what may be dates with two-digit years, which are given as typed and do not sort as "
        "dates: the day, the month or the year may come first. Have them written as YYYY-MM-DD");
  }
  if (!plan.dates) return;
  const auto day_first = (survey.day_first.any() ? survey.day_first : table).for_first();
  plan.day_first = day_first.value_or(true);
  if (day_first || survey.first_ambiguous_date.empty()) return;
  plan.dates = false;
  column.notes.push_back(fmt::format(
      "has ambiguous dates, which are given as typed: in {} the day or the month may come first. "
      "Ask the user, or have them written as YYYY-MM-DD",
      survey.first_ambiguous_date));
}

void convert(Grid& grid, Cell& cell, const Plan& plan) {
  const std::string_view text = grid.text(cell);
  if (cell.kind == Kind::kNumber && plan.numbers_as_text) {
    grid.rewrite(cell, Kind::kText, trim(fmt::format("{} {}", text, grid.name_of(cell.currency))));
  }
  if (cell.kind != Kind::kText || plan.numbers_as_text) return;
  if (const auto number = plan.numbers ? WrittenNumber::parse(text) : std::nullopt) {
    if (plan.mark == DecimalMark::kAuto && number->is_ambiguous()) return;
    grid.rewrite(cell, Kind::kNumber, number->to_json(plan.mark));
  } else if (const auto date = plan.dates ? WrittenDate::parse(text) : std::nullopt) {
    grid.rewrite(cell, Kind::kDate, date->to_iso(plan.day_first));
  } else if (const auto boolean = plan.booleans ? boolean_of(text) : std::nullopt) {
    grid.rewrite(cell, Kind::kBoolean, *boolean ? "true" : "false");
  }
}

// What a date becomes when its cell has lost its format: 45352 for 1 March 2024.
bool may_be_day_count(const Column& column, std::string_view number) {
  const std::string name = fold(column.name);
  const bool named_as_date = std::ranges::any_of(names("date", "datum", "fecha"), [&](auto word) {
    return name.starts_with(word) || name.ends_with(word);
  });
  const double days = to_double(number).value_or(0);
  return named_as_date && days > 20'000 && days < 80'000;
}

}  // namespace

void type_cells(Grid& grid, Table& table, DecimalMark mark) {
  std::vector<Survey> surveys(table.columns.size());
  for_each_cell(grid, table,
                [&](size_t i, const Cell& cell, size_t line) { surveys[i].add(grid, cell, line); });
  Votes point;
  Votes day_first;
  for (size_t i = 0; i < surveys.size(); ++i) {
    if (is_numeric(surveys[i], table.columns[i])) point.add(surveys[i].point);
    day_first.add(surveys[i].day_first);
  }
  std::vector<Plan> plans(surveys.size());
  for (size_t i = 0; i < surveys.size(); ++i) {
    Column& column = table.columns[i];
    plan_numbers(plans[i], column, surveys[i], point, mark, grid, table.lines);
    plan_dates(plans[i], column, surveys[i], day_first);
    plans[i].booleans = surveys[i].booleans > surveys[i].words;
    if (!surveys[i].first_uncalculated.empty()) {
      column.problem = fmt::format(
          "the formula in {} has never been calculated. Open the workbook and save it again.",
          surveys[i].first_uncalculated);
    }
  }
  for_each_cell(grid, table, [&](size_t i, Cell& cell, size_t) { convert(grid, cell, plans[i]); });
}

void describe_columns(const Grid& grid, Table& table) {
  struct Tally {
    size_t count = 0;
    uint32_t first_line = 0;
  };
  std::vector<std::array<Tally, enum_names(Kind{}).size()>> tallies(table.columns.size());
  for_each_cell(grid, table, [&](size_t i, const Cell& cell, uint32_t line) {
    Tally& tally = tallies[i][static_cast<size_t>(cell.kind)];
    if (tally.count++ == 0) tally.first_line = line;
  });
  for (size_t i = 0; i < tallies.size(); ++i) {
    Column& column = table.columns[i];
    const Tally& text = tallies[i].front();
    const auto* most =
        std::max_element(tallies[i].begin() + 1, tallies[i].end(),
                         [](const Tally& a, const Tally& b) { return a.count < b.count; });
    if (most->count == 0) continue;
    const auto kind = static_cast<Kind>(most - tallies[i].begin());
    if (most->count >= text.count) column.type = kind;
    if (text.count > 0) {
      column.notes.push_back(fmt::format(
          "mixes {}s with text: {} of its cells, the first being {}", name_of(kind), text.count,
          Address{column.position, grid.row_of(text.first_line)}.to_string()));
    }
    if (kind == Kind::kNumber &&
        may_be_day_count(column, grid.text(*grid.find(most->first_line, column.position)))) {
      column.notes.emplace_back(
          "has numbers that may be dates without a date format: days since 1899-12-30");
    }
  }
}

}  // namespace erp_bridge::sheets
