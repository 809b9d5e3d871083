#include "backends/sheets/cell_format.h"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/sheets/written_date.h"
#include "backends/sheets/written_number.h"

namespace erp_bridge::sheets {
namespace {

using Shows = CellFormat::Shows;

constexpr int64_t kSecondsInDay = 86'400;
constexpr double kDaysToYear9999 = 2'957'000;

Date date_of(int days, bool counts_from_1904) {
  static const Date start_1904 = *Date::from({1904, 1, 1});
  static const Date start_1900 = *Date::from({1899, 12, 30});
  if (counts_from_1904) return start_1904 + days;
  // The count includes a 29 February 1900 that never was.
  constexpr int kMarch1900 = 61;
  return start_1900 + days + (days < kMarch1900 ? 1 : 0);
}

// Short, and in the form that spreadsheet_number() would give.
bool is_plain(std::string_view stored) {
  if (stored.starts_with('-')) stored.remove_prefix(1);
  const size_t point = stored.find('.');
  const std::string_view whole = stored.substr(0, point);
  if (whole.empty() || whole.front() == '0' || !std::ranges::all_of(whole, is_digit)) return false;
  if (point == std::string_view::npos) return true;
  constexpr size_t kLongest = 16;
  return stored.size() <= kLongest && stored.back() != '0' && stored.back() != '.' &&
         std::ranges::all_of(stored.substr(point + 1), is_digit);
}

// Of [$€-407]. A sign that several countries use for their own money gets the country's: $ (CAD).
std::string currency_in_brackets(std::string_view inside) {
  constexpr auto kShared = names("$", "kr", "kr.", "¥", "￥", "Rs", "Rs.", "₨");
  static const std::map<std::string_view, std::string_view> by_locale = {
      {"409", "USD"},   {"540A", "USD"},  {"EN-US", "USD"}, {"1009", "CAD"}, {"C0C", "CAD"},
      {"EN-CA", "CAD"}, {"FR-CA", "CAD"}, {"C09", "AUD"},   {"1409", "NZD"}, {"80A", "MXN"},
      {"4809", "SGD"},  {"1004", "SGD"},  {"41D", "SEK"},   {"414", "NOK"},  {"814", "NOK"},
      {"406", "DKK"},   {"40F", "ISK"},   {"411", "JPY"},   {"804", "CNY"}};
  const size_t dash = std::min(inside.find('-'), inside.size());
  const std::string_view sign = trim(inside.substr(0, dash));
  const size_t start = inside.find_first_not_of("-0", dash);
  if (start == std::string_view::npos || std::ranges::count(kShared, sign) == 0)
    return std::string(sign);
  const std::string locale = ascii_upper(inside.substr(start));
  const auto known = by_locale.find(locale);
  return fmt::format("{} ({})", sign, known != by_locale.end() ? known->second : locale);
}

// A known name, a code of three capitals, or what starts with a currency's sign.
bool is_currency(std::string_view text) {
  utf8proc_int32_t first = 0;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                   &first);
  return currency_named(text) != 0 || utf8proc_category(first) == UTF8PROC_CATEGORY_SC ||
         (text.size() == 3 &&
          std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; }));
}

// The format without its quotes and escapes, if it is zeros with only fixed text among or before
// them: 00000, 00000\-0000, "A"000.
std::string code_pattern_of(std::string_view code) {
  std::string pattern;
  bool quoted = false;
  for (size_t i = 0; i < code.size() && (quoted || code[i] != ';'); ++i) {
    if (code[i] == '"') {
      quoted = !quoted;
      continue;
    }
    const bool is_escaped = !quoted && code[i] == '\\';
    if (is_escaped) ++i;
    const bool is_fixed = quoted || is_escaped;
    if (i == code.size() ||
        (is_fixed ? code[i] == '0'
                  : std::string_view("0- ()").find(code[i]) == std::string_view::npos)) {
      return "";
    }
    pattern += code[i];
  }
  return pattern.ends_with('0') && std::ranges::count(pattern, '0') > 1 ? pattern : "";
}

// The first zero takes the digits that the others have no room for.
std::string filled_in(std::string pattern, std::string_view digits) {
  const size_t first = pattern.find('0');
  for (size_t at = pattern.size(); at-- > 0 && !digits.empty();) {
    if (pattern[at] != '0') continue;
    pattern[at] = digits.back();
    digits.remove_suffix(1);
  }
  return pattern.insert(first, digits);
}

}  // namespace

CellFormat CellFormat::built_in(unsigned id) {
  if (id == 22) return {Shows::kDateAndTime};
  if (id == 46) return {Shows::kDuration};
  if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) return {Shows::kTime};
  const bool is_date = (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return {is_date ? Shows::kDate : Shows::kNumber};
}

CellFormat CellFormat::parse(std::string_view code, Grid& grid) {
  CellFormat format{.code_pattern = code_pattern_of(code)};
  std::string currency;
  std::string symbols;  // those that stand for parts of the value
  std::string literal;
  const auto take_until = [&](char end) {
    const std::string_view taken = code.substr(0, code.find(end));
    code.remove_prefix(std::min(code.size(), taken.size() + 1));
    return taken;
  };
  while (!code.empty() && code.front() != ';') {
    const char c = code.front();
    code.remove_prefix(1);
    if (c == '"') {
      literal += take_until('"');
    } else if (c == '[') {
      const std::string_view inside = take_until(']');
      if (inside.starts_with('$')) currency += currency_in_brackets(inside.substr(1));
      if (inside.find_first_not_of("hHmMsS") == std::string_view::npos) {
        format.shows = Shows::kDuration;
      }
    } else if ((c == '\\' || c == '_' || c == '*') && !code.empty()) {
      const size_t length = std::max<size_t>(utf8_length(code), 1);
      if (c == '\\') literal += code.substr(0, length);
      code.remove_prefix(length);
    } else {
      (c == '$' || !is_ascii(c) ? literal : symbols) += c;
    }
  }
  symbols = replace_all(ascii_lower(symbols), "general", "");
  const auto has = [&](const char* any) { return symbols.find_first_of(any) != std::string::npos; };
  if (format.shows == Shows::kDuration) return format;
  if (has("hs")) return {has("dy") ? Shows::kDateAndTime : Shows::kTime};
  if (has("dmy")) return {Shows::kDate};
  if (currency.empty() && currency_named(trim(literal)) != 0) format.code_pattern.clear();
  if (currency.empty() && format.code_pattern.empty() && is_currency(trim(literal)))
    currency = trim(literal);
  format.currency = grid.add_currency(excerpt(currency));
  return format;
}

void add_number(Grid& grid, Address address, std::string_view stored, const CellFormat& format,
                bool counts_from_1904) {
  if (!format.code_pattern.empty() && std::ranges::all_of(stored, is_digit)) {
    const std::string code = filled_in(format.code_pattern, stored);
    if (code != stored) return grid.add(address, Kind::kText, code);
  }
  if (format.shows == Shows::kNumber && is_plain(stored)) {
    return grid.add(address, is_code(stored) ? Kind::kText : Kind::kNumber, stored,
                    format.currency);
  }
  const std::optional<double> value = to_double(trim(stored));
  if (!value) {
    throw Error("cell {} should hold a number and does not. Open it and save it again.",
                address.to_string());
  }
  if (format.shows == Shows::kNumber || *value < 0 || *value > kDaysToYear9999) {
    grid.add(address, Kind::kNumber, spreadsheet_number(*value), format.currency);
    return;
  }
  const int64_t seconds = std::llround(*value * kSecondsInDay);
  // A time of day on a real date keeps its date; a smaller count is a length of time.
  constexpr double kLongestDuration = 366;
  if (format.shows == Shows::kDuration ||
      (format.shows == Shows::kTime && *value < kLongestDuration)) {
    grid.add(address, Kind::kText, clock_time(seconds));
    return;
  }
  std::string text =
      date_of(static_cast<int>(seconds / kSecondsInDay), counts_from_1904).to_string();
  if (format.shows != Shows::kDate || seconds % kSecondsInDay != 0) {
    text += "T" + clock_time(seconds % kSecondsInDay);
  }
  grid.add(address, Kind::kDate, text);
}

}  // namespace erp_bridge::sheets
