#include "backends/sheets/written_number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "backends/common/text.h"

namespace erp_bridge::sheets {
namespace {

constexpr size_t kExactDigits = 15;

// A sign is not turned into a code, since $, £, ¥ and kr each stand for several.
constexpr auto kCurrencies =
    names("", "€", "$", "£", "¥", "₹", "₩", "₺", "₪", "₽", "zł", "Kč", "kr", "kr.", "Ft", "Fr.",
          "R$", "US$", "A$", "C$", "CA$", "NZ$", "HK$", "EUR", "USD", "GBP", "CHF", "JPY", "CNY",
          "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "RON", "INR", "BRL", "MXN",
          "ZAR", "SGD", "HKD", "AED");

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

bool all_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

// Reads what stands before and after the digits. False if that is anything but a sign and a unit.
bool read_affixes(std::string_view before, std::string_view after, WrittenNumber& number) {
  before = trim(before);
  after = trim(after);
  const auto take_either = [](std::string_view& text, std::string_view mark) {
    return take_prefix(text, mark) || take_suffix(text, mark);
  };
  const bool in_brackets = take_either(before, "(");
  if (in_brackets && !take_either(after, ")")) return false;
  // EUR-2024 is a reference, and €-20 an amount.
  if (before.ends_with('-') && before.size() > 1 && is_letter(before[before.size() - 2]))
    return false;
  number.negative = in_brackets || take_either(before, "-") || take_either(before, "−") ||
                    take_either(before, "–") || take_either(after, "-");
  if (!number.negative) take_prefix(before, "+");
  if (before.empty() && after.empty()) return true;
  if (!before.empty() && !after.empty()) return false;
  number.percent = after == "%";
  number.currency = currency_named(before.empty() ? after : before);
  return number.percent || number.currency != 0;
}

bool fits(std::string_view digits, char decimal_mark) {
  const size_t mark = digits.find(decimal_mark);
  if (mark != std::string_view::npos && !all_digits(digits.substr(mark + 1))) return false;
  std::string_view whole = digits.substr(0, mark);
  if (whole.size() > 1 && whole.front() == '0') return false;
  const std::string_view first(whole.begin(), std::ranges::find_if_not(whole, is_digit));
  if (first.size() == whole.size()) return true;
  if (first.empty() || first.size() > 3) return false;

  whole.remove_prefix(first.size());
  const std::string_view separator = whole.substr(0, whole.starts_with("’") ? 3 : 1);
  if (separator != "’" && separator.find_first_of("., '") != 0) return false;
  while (whole.starts_with(separator)) {
    whole.remove_prefix(separator.size());
    const std::string_view group = whole.substr(0, whole.find(separator));
    whole.remove_prefix(group.size());
    const bool is_indian = separator == "," && group.size() == 2 && !whole.empty();  // 1,23,456
    if (!all_digits(group) || (group.size() != 3 && !is_indian)) return false;
  }
  return true;
}

// 12E3 is more often an article's code than a number, so an exponent needs a sign or a fraction.
bool split_exponent(WrittenNumber& number) {
  const auto is_e = [](char c) { return c == 'e' || c == 'E'; };
  const std::string_view mantissa(number.digits.begin(), std::ranges::find_if(number.digits, is_e));
  if (mantissa.size() == number.digits.size()) return true;
  number.exponent = number.digits.substr(mantissa.size() + 1);
  number.digits = mantissa;
  const bool has_sign = number.exponent.starts_with('+') || number.exponent.starts_with('-');
  const std::string_view power = number.exponent.substr(has_sign ? 1 : 0);
  return power.size() <= 2 && all_digits(power) && (has_sign || !all_digits(mantissa));
}

// The accounting format shows 0 as "$ -" or "- €".
std::optional<WrittenNumber> accounting_zero(std::string_view text) {
  if (!take_suffix(text, "-") && !take_prefix(text, "-")) return std::nullopt;
  const Currency currency = currency_named(text);
  if (currency == 0) return std::nullopt;
  return WrittenNumber{.digits = "0", .currency = currency, .fits_point = true, .fits_comma = true};
}

}  // namespace

std::optional<WrittenNumber> WrittenNumber::parse(std::string_view text) {
  constexpr size_t kLongest = 48;
  constexpr ptrdiff_t kLongestAffix = 9;
  if (text.size() > kLongest) return std::nullopt;
  const auto* first = std::ranges::find_if(text, is_digit);
  if (first == text.end()) return accounting_zero(text);
  if (first - text.begin() > kLongestAffix) return std::nullopt;
  const auto* last = std::find_if(text.rbegin(), text.rend(), is_digit).base();
  const bool starts_with_mark = first != text.begin() && (first[-1] == '.' || first[-1] == ',') &&
                                (first - 1 == text.begin() || !is_letter(first[-2]));
  if (starts_with_mark) --first;

  WrittenNumber number{.digits = {first, last}};
  const bool is_bare = number.digits.size() == text.size();
  std::string_view after(last, text.end());
  const bool has_no_cents =
      !is_bare && (take_prefix(after, ",--") || take_prefix(after, ",-"));  // 1.200,- €
  if (!is_bare && !read_affixes({text.begin(), first}, after, number)) return std::nullopt;
  if (is_code(text) || !split_exponent(number)) return std::nullopt;
  number.fits_point = !has_no_cents && fits(number.digits, '.');
  number.fits_comma = fits(number.digits, ',');
  if (!number.exponent.empty() && number.is_ambiguous()) {  // a mantissa has no thousands
    (number.digits.find('.') != std::string_view::npos ? number.fits_comma : number.fits_point) =
        false;
  }
  return number.fits_point || number.fits_comma ? std::optional(number) : std::nullopt;
}

bool WrittenNumber::is_ambiguous() const {
  return fits_point && fits_comma &&
         std::ranges::any_of(digits, [](char c) { return c == '.' || c == ','; });
}

std::string WrittenNumber::to_json(DecimalMark mark) const {
  const bool by_comma = fits_comma && (!fits_point || mark == DecimalMark::kComma);
  std::string json;
  for (const char c : digits) {
    if (is_digit(c)) json += c;
    if (c == (by_comma ? ',' : '.')) json += json.empty() ? "0." : ".";
  }
  if (json.find('.') != std::string::npos) {
    while (json.back() == '0') json.pop_back();
    if (json.back() == '.') json.pop_back();
  }
  if (percent || !exponent.empty()) {
    if (!exponent.empty()) json.append("e").append(exponent);
    json = spreadsheet_number(to_double(json).value() / (percent ? 100 : 1));
  }
  return negative && json != "0" ? "-" + json : json;
}

bool is_code(std::string_view text) {
  constexpr size_t kShortestPhone = 10;
  if (text.starts_with('+')) {
    return text.size() > kShortestPhone &&
           std::ranges::all_of(text.substr(1), [](char c) { return is_digit(c) || c == ' '; });
  }
  return text.size() > 1 && (text.front() == '0' || text.size() > kExactDigits) && all_digits(text);
}

bool is_placeholder(std::string_view text) {
  constexpr auto kWords = names("-", "--", "–", "—", "?", "n/a", "na", "n.a.", "#n/a", "nan",
                                "null", "none", "tbd", "tbc", "k.a.", "n.v.t.");
  constexpr size_t kLongestWord = 6;
  if (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?'))) return true;
  return text.size() <= kLongestWord && std::ranges::count(kWords, ascii_lower(text)) > 0;
}

std::string spreadsheet_number(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value + 0.0,
                                     std::chars_format::general, kExactDigits)
                           .ptr};
}

std::optional<double> to_double(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

Currency currency_named(std::string_view name) {
  const auto* found = std::ranges::find(kCurrencies, name);
  return found == kCurrencies.end() ? 0 : static_cast<Currency>(found - kCurrencies.begin());
}

std::string_view name_of_currency(Currency currency) { return kCurrencies.at(currency); }

}  // namespace erp_bridge::sheets
