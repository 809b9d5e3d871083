#include "backends/privacy/written_digits.h"

#include <algorithm>
#include <string>

#include "backends/common/fields.h"
#include "backends/common/text.h"

namespace erp_bridge::privacy {
namespace {

// In a pattern, 9 is any digit, Y the 20 of a year's start, and ~ a dash with or without spaces.
// Gives the length that fits, or 0.
size_t fit(std::string_view text, std::string_view pattern) {
  size_t at = 0;
  for (const char wanted : pattern) {
    const std::string_view rest = text.substr(at);
    size_t length = 0;
    if (wanted == '~') {
      length = rest.starts_with(" - ") ? 3 : rest.starts_with('-') ? 1 : 0;
    } else if (wanted == 'Y') {
      length = rest.starts_with("20") ? 2 : 0;
    } else if (!rest.empty() && (wanted == '9' ? is_digit(rest[0]) : rest[0] == wanted)) {
      length = 1;
    }
    if (length == 0) return 0;
    at += length;
  }
  return at == text.size() || !is_digit(text[at]) ? at : 0;
}

bool fits_any(std::string_view text, const auto& patterns) {
  return std::ranges::any_of(patterns, [&](auto pattern) { return fit(text, pattern) > 0; });
}

// 0800-1200 or 9.00 - 12.30, and then no further digits but those of more hours.
bool starts_with_hours(std::string_view text) {
  for (const auto pattern : names("9999~9999", "99.99~99.99", "9.99~99.99")) {
    const size_t length = fit(text, pattern);
    if (length == 0) continue;
    const auto is_time = [](std::string_view time) {
      const std::string_view minutes = time.substr(time.size() - 2);
      return (time[1] == '.' || time.substr(0, 2) <= "24") && minutes < "60" &&
             (minutes[1] == '0' || minutes[1] == '5');
    };
    const size_t dash = text.find('-');
    const std::string_view rest = text.substr(std::min(length + 1, text.size()));
    return is_time(trim(text.substr(0, dash))) &&
           is_time(trim(text.substr(dash + 1, length - dash - 1))) &&
           (rest.empty() || !is_digit(rest[0]) || fit(rest, pattern) > 0 || fit(rest, "99.99") > 0);
  }
  return false;
}

bool starts_with_period(std::string_view text) {
  constexpr auto kPeriods = names(
      "99.99~99.99.99", "99.99.~99.99.99", "99.99~99.99.Y99", "99.99.~99.99.Y99", "99/99~99/99/99",
      "99/99~99/99/Y99", "99/Y99~99/Y99", "99.Y99~99.Y99", "99-99-99-99-99-99", "99 99 Y99");
  return starts_with_date(text) || fits_any(text, kPeriods) || starts_with_hours(text);
}

std::string lower_end_of(std::string_view text) {
  constexpr size_t kReach = 24;
  return ascii_lower(text.substr(text.size() - std::min(text.size(), kReach)));
}

bool follows_phone_label(std::string_view before) {
  const std::string near = lower_end_of(before);
  constexpr auto kLabels =
      names("tel", "tél", "phone", "telephone", "telefon", "teléfono", "téléphone", "mobile", "mob",
            "móvil", "fax", "call", "cell", "gsm", "handy", "whatsapp");
  return std::ranges::any_of(kLabels, [&](std::string_view label) {
    const size_t at = near.rfind(label);
    return at != std::string::npos && (at == 0 || !is_letter(near[at - 1])) &&
           ends_word(near, at + label.size()) &&
           std::none_of(near.begin() + static_cast<ptrdiff_t>(at), near.end(), is_digit);
  });
}

// "PO ", "Invoice no. " or "ref: ".
bool follows_reference_label(std::string_view before) {
  constexpr auto kLabels =
      names("po", "order", "invoice", "inv", "ref", "reference", "quote", "contract", "ticket",
            "batch", "lot", "serial", "sku", "article", "item", "tracking", "rechnung", "auftrag",
            "bestellung", "facture", "commande", "factura", "pedido", "factuur");
  const std::string near = lower_end_of(before);
  for (std::string_view rest = near;;) {
    rest = rest.substr(0, rest.find_last_not_of(" .:#") + 1);
    const std::string_view word(std::find_if_not(rest.rbegin(), rest.rend(), is_letter).base(),
                                rest.end());
    if (word != "no" && word != "nr" && word != "number")
      return std::ranges::count(kLabels, word) > 0;
    rest.remove_suffix(word.size());
  }
}

// 02-2026-00017: a year among parts that dashes or slashes join.
bool is_numbered_by_year(std::string_view number) {
  if (number.find_first_not_of("0123456789-/") != std::string_view::npos) return false;
  const size_t joint = number.find_first_of("-/");
  if (joint == std::string_view::npos) return false;
  const std::string_view rest = number.substr(joint + 1);
  return fit(rest, "Y99") > 0 && rest[2] <= '4' && rest.size() > 4;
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

// `shape` is the number with each digit written as 9.
bool is_written_as_phone(std::string_view number, std::string_view shape, size_t digits,
                         std::string_view before) {
  if (number.starts_with('+')) {
    constexpr size_t kLongestCountryCode = 3;
    const size_t mark = shape.find_first_not_of('9', 1);
    if (mark == std::string_view::npos) return digits >= 10;
    const bool signed_amount =
        shape[mark] == '.' && mark > kLongestCountryCode + 1 && mark == shape.find_last_not_of('9');
    return digits >= 8 && !signed_amount;
  }
  if (number.starts_with('(')) return digits >= 9 && shape.find(')') <= 6;
  const size_t area_code = shape.find_first_not_of('9');
  // 00 is followed by a country's code and a whole number.
  const size_t fewest = number.starts_with("00") ? 11 : 9;
  const bool fits =
      shape.ends_with("999-999-9999") || shape == "999.999.9999" ? digits <= 11
      : area_code == std::string_view::npos
          ? is_national_mobile(number)
          : number.starts_with('0') && digits >= fewest && area_code >= 2 && area_code <= 5;
  const bool is_spaced = number.find(' ') != std::string_view::npos;
  return fits && !is_numbered_by_year(number) && (is_spaced || !follows_reference_label(before));
}

}  // namespace

bool ends_word(std::string_view text, size_t at) {
  return at >= text.size() || !is_alphanumeric(text[at]);
}

bool starts_with_date(std::string_view text) {
  if (fit(text, "9999-99-99") > 0) return true;
  const size_t first = text.substr(0, 3).find_first_of("./-");
  if (first == std::string_view::npos || first == 0) return false;
  const char mark = text[first];
  for (const char* month : {"9", "99"}) {
    const std::string start = std::string(first, '9') + mark + month + mark;
    if (fit(text, start + "9999") > 0 && (first == 2 || fit(text, start + "Y99") > 0)) return true;
    // 06.12.34.56.78 goes on where a date ends.
    if (const size_t end = fit(text, start + "99")) {
      return end + 1 >= text.size() || text[end] != mark || !is_digit(text[end + 1]);
    }
  }
  return false;
}

size_t phone_length(std::string_view text, std::string_view before) {
  constexpr size_t kMostDigits = 15;
  constexpr size_t kFewestDigits = 7;
  std::string shape;
  size_t length = 0;
  size_t digits = 0;
  size_t counted = 0;
  for (size_t at = 0, gap = 0; at < text.size() && counted <= kMostDigits; ++at) {
    const char c = text[at];
    if (is_digit(c)) {
      gap = 0;
      if (++counted <= kMostDigits && ends_word(text, at + 1)) {
        length = at + 1;
        digits = counted;
      }
    } else if (++gap > 3 ||
               std::string_view(at == 0 ? "+(" : " -./()+").find(c) == std::string_view::npos) {
      break;
    }
    shape += is_digit(c) ? '9' : c;
  }
  if (digits < kFewestDigits) return 0;
  shape.resize(length);
  // A Belgian payment reference: +++090/9337/55493+++
  constexpr auto kPaymentReferences = names("999/9999/99999", "999 / 9999 / 99999");
  const std::string_view from_digit = text.substr(shape.find('9'));
  if (fits_any(from_digit, kPaymentReferences) || starts_with_period(text) ||
      (text.starts_with('(') && starts_with_period(from_digit))) {
    return 0;
  }
  const bool is_phone = is_written_as_phone(text.substr(0, length), shape, digits, before) ||
                        follows_phone_label(before);
  return is_phone ? length : 0;
}

}  // namespace erp_bridge::privacy
