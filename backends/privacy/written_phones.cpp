#include "backends/privacy/written_phones.h"

#include <algorithm>
#include <string>
#include <utility>

#include "backends/common/fields.h"
#include "backends/common/text.h"
#include "backends/privacy/business_codes.h"
#include "backends/privacy/written_digits.h"

namespace erp_bridge::privacy {
namespace {

constexpr size_t kFewestDigits = 7;
constexpr size_t kMostDigits = 15;

// Digits, and the marks that group them.
struct Number {
  std::string text;  // with plain spaces and dashes
  size_t digits = 0;
  size_t length = 0;  // as it was written
};

// Word processors put no-break spaces and longer dashes between the groups.
std::pair<char, size_t> plain_character(std::string_view text) {
  if (is_ascii(text.front())) return {text.front(), 1};
  if (text.starts_with("\u00A0")) return {' ', 2};
  if (text.starts_with("\u202F")) return {' ', 3};
  return {text.starts_with("\u2013") || text.starts_with("\u2011") ? '-' : '\0', 3};
}

// Of two numbers with only a mark between them: 0421-123456/0421-654321.
bool starts_second_number(std::string_view text, const Number& first) {
  constexpr ptrdiff_t kWhole = 9;
  return first.digits >= kWhole &&
         (text.front() == '0' || text.front() == '+' || text.front() == '(') &&
         std::ranges::count_if(text.substr(0, kMostDigits), is_digit) >= kWhole;
}

Number number_starting(std::string_view text) {
  Number number;
  size_t kept = 0;
  for (size_t at = 0, gap = 0, digits = 0; at < text.size() && digits <= kMostDigits;) {
    const auto [c, length] = plain_character(text.substr(at));
    if (gap > 0 && starts_second_number(text.substr(at), number)) break;
    gap = is_digit(c) ? 0 : gap + 1;
    const bool is_mark = c == '+' || c == '(' ||
                         (at > 0 && (c == ' ' || c == '-' || c == '.' || c == '/' || c == ')'));
    if (gap > 3 || (gap > 0 && !is_mark)) break;
    number.text += c;
    at += length;
    if (gap == 0 && ++digits <= kMostDigits && (ends_word(text, at) || text[at] == 'x')) {
      kept = number.text.size();
      number.digits = digits;
      number.length = at;
    }
  }
  number.text.resize(kept);
  return number;
}

// 1 250 000 or +12.500.000.
bool has_thousands(std::string_view shape) {
  shape.remove_prefix(shape.find('9'));
  if (shape.find_first_not_of('9') > 3) return false;
  while (shape.ends_with(" 999") || shape.ends_with(".999")) shape.remove_suffix(4);
  return shape.size() <= 3;
}

// 1250.00 or 1 250,50, and not the end of 06.12.34.56.78.
bool ends_in_decimals(std::string_view shape, std::string_view after) {
  const size_t point = shape.find_last_not_of('9');
  if (point == std::string_view::npos) return false;
  if (shape[point] != '.' || shape.size() - point > 3) {
    return after.starts_with(',') && shape_of(after.substr(0, 3)) == ",99" && ends_word(after, 3) &&
           has_thousands(shape);
  }
  return shape.substr(0, point).ends_with("9999") ||
         (shape.find('.') == point && shape.find(' ') < point);
}

bool starts_with_currency(std::string_view text) {
  text.remove_prefix(text.starts_with(' ') ? 1 : 0);
  constexpr auto kCurrencies = names("€", "$", "£", "EUR", "USD", "GBP", "CHF");
  return std::ranges::any_of(kCurrencies, [&](auto sign) { return text.starts_with(sign); });
}

// 02-2026-00017: a year among parts that dashes or slashes join.
bool is_numbered_by_year(std::string_view number) {
  if (number.find_first_not_of("0123456789-/") != std::string_view::npos) return false;
  const std::string_view rest = number.substr(number.find_first_of("-/") + 1);
  return rest.size() > 4 && rest >= "2000" && rest < "2050" && !is_digit(rest[4]);
}

// 026-1234567-1234567: one code, with more digits than any phone number.
bool runs_on(std::string_view number, std::string_view after) {
  return shape_of(after.substr(0, 2)) == "-9" &&
         number.find_first_not_of("0123456789-") == std::string_view::npos &&
         shape_of(after.substr(1, number.size())) != shape_of(number);
}

// Without grouping, only the mobile ranges count: a padded code starts with zeros too.
bool is_national_mobile(std::string_view digits) {
  const std::string_view start = digits.substr(0, 3);
  const bool is_german = start >= "015" && start <= "017";
  if (digits.find("0000") != std::string_view::npos) return false;
  if (digits.size() == 10)
    return (start >= "040" && start <= "049") || (start >= "060" && start <= "079");
  return (digits.size() == 11 && (is_german || start.starts_with("07"))) ||
         (digits.size() == 12 && is_german);
}

// Sizes and weeks: 08 10 12 14 16.
bool counts_up(std::string_view number, std::string_view shape) {
  if (number.size() < 14 || shape != replace_all("99 99 99 99 99", " ", shape.substr(2, 1)))
    return false;
  const auto at = [&](size_t group) { return number[3 * group] * 10 + number[3 * group + 1]; };
  const int step = at(1) - at(0);
  return step > 0 && at(2) - at(1) == step && at(3) - at(2) == step && at(4) - at(3) == step;
}

bool is_national(const Number& number, std::string_view shape) {
  const std::string_view text = number.text;
  if (number.digits < 9) return false;
  if (shape.ends_with("999-999-9999") || shape == "999.999.9999") return number.digits <= 11;
  if (shape == "999 999 9999" && text[0] >= '2' && text[4] >= '2') return true;
  if (shape == "999 99 99 99" && text[0] >= '6') return true;  // Spain
  const size_t area_code = shape.find_first_not_of('9');
  if (area_code == std::string_view::npos) return is_national_mobile(text);
  // Accounts and tariff numbers have points too.
  const bool has_only_points = shape.find_first_not_of("9.") == std::string_view::npos;
  if (has_only_points && !text.starts_with("00") && (area_code > 3 || shape.ends_with(".999")))
    return is_national_mobile(replace_all(text, ".", ""));
  // 00 is followed by a country's code and a whole number.
  if (text.starts_with("00") && (number.digits < 11 || text[2] == '0')) return false;
  return text.starts_with('0') && area_code >= 2 && area_code <= 5 && !counts_up(text, shape);
}

// A list has one label: "Invoices 0126-004512, 0126-004513 and 0126-004514".
CodeLabel label_of_list(std::string_view before, std::string_view shape) {
  constexpr int kLongestList = 20;
  for (int i = 0; i < kLongestList; ++i) {
    std::string_view rest = before;
    for (const std::string_view joint : {" and ", " und ", " et ", " y ", " & ", " ", ","}) {
      if (rest.ends_with(joint)) rest.remove_suffix(joint.size());
    }
    if (rest.size() < shape.size() || shape_of(rest.substr(rest.size() - shape.size())) != shape)
      break;
    before = rest.substr(0, rest.size() - shape.size());
  }
  return code_label_of(before);
}

bool is_written_as_phone(const Number& number, std::string_view shape, std::string_view before) {
  constexpr size_t kWholeNumber = 10;
  const std::string_view text = number.text;
  if (text.starts_with('+')) {
    const size_t mark = shape.find_first_not_of('9', 1);
    if (mark == std::string_view::npos || has_thousands(shape))
      return number.digits >= kWholeNumber;
    const bool is_decimal = shape[mark] == '.' && (mark > 4 || shape.find(" -") < shape.size());
    return number.digits >= 8 && text[1] != '0' && !is_decimal;
  }
  if (text.starts_with('(')) {
    const size_t close = shape.find(')');
    return text[1] == '0' || text[1] == '+' ? number.digits >= 9 && close <= 6
                                            : number.digits >= kWholeNumber && close <= 4;
  }
  if (!is_national(number, shape) || is_numbered_by_year(text)) return false;
  const CodeLabel label = label_of_list(before, shape);
  return label == CodeLabel::kNone ||
         (label == CodeLabel::kPaper && text.find(' ') != std::string_view::npos);
}

// "Tel. no:" vouches for any number. "Call John on" does for one of a phone number's length.
bool is_labelled_as_phone(const Number& number, std::string_view before) {
  constexpr size_t kReach = 24;
  static const Terms labels(
      "tel telephone telefon* phone ph tlf tfno telf mobile mobil mob movil portable fax call cell "
      "gsm handy handynummer whatsapp ring rufnummer ruckruf appeler rappeler llamar");
  static const Terms padding("no nr n number nummer numero is me us on at unter au al de");
  before.remove_prefix(before.size() - std::min(before.size(), kReach));
  before = {std::find_if(before.rbegin(), before.rend(), is_digit).base(), before.end()};
  if (std::ranges::none_of(before, is_letter)) return false;
  const Words words(before);
  if (!words.has(labels)) return false;
  return words.without(padding).ends_with(labels) ||
         (number.digits >= 9 && number.digits <= 12 && code_label_of(before) == CodeLabel::kNone);
}

}  // namespace

size_t phone_length(std::string_view text, std::string_view before) {
  const Number number = number_starting(text);
  if (number.digits < kFewestDigits) return 0;
  const std::string shape = shape_of(number.text);
  const std::string_view after = text.substr(number.length);
  if (ends_in_decimals(shape, after)) {
    // A price or a time may stand after a phone number.
    const size_t space = text.rfind(' ', number.length - 1);
    const bool may_follow = space != std::string_view::npos && !has_thousands(shape);
    return may_follow ? phone_length(text.substr(0, space), before) : 0;
  }
  if (!is_written_as_phone(number, shape, before) && !is_labelled_as_phone(number, before))
    return 0;
  // A Belgian payment reference: +++090/9337/55493+++
  constexpr auto kPaymentReferences = names("999/9999/99999", "999 / 9999 / 99999");
  const std::string_view from_digit = std::string_view(shape).substr(shape.find('9'));
  const bool is_another_thing =
      starts_with_period(
          text.substr(text.starts_with('(') ? text.find_first_of("0123456789") : 0)) ||
      std::ranges::count(kPaymentReferences, from_digit) > 0 || runs_on(number.text, after) ||
      (has_thousands(shape) && starts_with_currency(after));
  return is_another_thing ? 0 : number.length;
}

}  // namespace erp_bridge::privacy
