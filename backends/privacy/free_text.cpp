#include "backends/privacy/free_text.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "backends/common/text.h"
#include "backends/privacy/business_codes.h"
#include "backends/privacy/credentials.h"
#include "backends/privacy/mask.h"
#include "backends/privacy/written_digits.h"
#include "backends/privacy/written_phones.h"

namespace erp_bridge::privacy {
namespace {

// Each `*_length` function measures the detail that `text` starts with, or gives 0.

bool is_word_character(char c) { return is_alphanumeric(c) || !is_ascii(c); }

bool is_mailbox_character(char c) {
  return is_word_character(c) || std::string_view("._%+-'").find(c) != std::string_view::npos;
}

size_t domain_length(std::string_view text) {
  std::string_view domain(text.begin(), std::ranges::find_if_not(text, [](char c) {
                            return is_word_character(c) || c == '.' || c == '-';
                          }));
  while (domain.ends_with('.') || domain.ends_with('-')) domain.remove_suffix(1);
  const size_t dot = domain.rfind('.');
  const bool has_top_level = dot != std::string_view::npos && dot > 0 && domain.size() - dot > 2 &&
                             !is_digit(domain[dot + 1]);
  const bool is_image =
      dot == 2 && shape_of(domain.substr(0, 2)) == "9A" && domain[1] == 'x';  // logo@2x.png
  return has_top_level && !is_image ? domain.size() : 0;
}

void mask_emails(std::string& text) {
  const std::string_view all = text;
  std::string masked;
  size_t copied = 0;
  for (size_t at = all.find('@'); at != std::string_view::npos; at = all.find('@', at + 1)) {
    size_t start = at;
    while (start > copied && is_mailbox_character(all[start - 1])) --start;
    while (start < at && !is_word_character(all[start])) ++start;
    const size_t domain = domain_length(all.substr(at + 1));
    if (start == at || domain == 0) continue;
    masked += all.substr(copied, start - copied);
    copied = at + 1 + domain;
    masked += mask(DataClass::kEmail, all.substr(start, copied - start));
  }
  if (copied > 0) text = masked.append(all.substr(copied));
}

size_t iban_length(std::string_view text) {
  constexpr size_t kShortest = 15;
  constexpr size_t kLongest = 34;
  if (text.size() < kShortest || !is_letter(text[0]) || !is_letter(text[1]) || !is_digit(text[2]) ||
      !is_digit(text[3])) {
    return 0;
  }
  // A creditor's reference has the same check digits, and is no account.
  if (text.starts_with("RF")) return 0;
  const auto step = [](int remainder, char c) {
    return is_digit(c) ? (remainder * 10 + c - '0') % 97
                       : (remainder * 100 + (c | 0x20) - 'a' + 10) % 97;
  };
  size_t length = 0;
  int remainder = 0;
  for (size_t at = 4, count = 4; at < text.size() && count < kLongest; ++at) {
    if ((text[at] == ' ' || text[at] == '-') && count % 4 == 0 && !ends_word(text, at + 1))
      continue;
    if (!is_alphanumeric(text[at])) break;
    remainder = step(remainder, text[at]);
    if (++count < kShortest || !ends_word(text, at + 1)) continue;
    int check = remainder;
    for (const char c : text.substr(0, 4)) check = step(check, c);
    if (check == 1) length = at + 1;
  }
  return length;
}

bool passes_luhn(std::string_view digits) {
  int sum = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    const int value = (digits[digits.size() - 1 - i] - '0') * (i % 2 == 1 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 == 0;
}

// One number in ten passes the check, so only the networks' own ranges and lengths count. Barcodes
// have thirteen digits, and every French firm's SIRET has fourteen and passes.
bool is_card_number(std::string_view digits) {
  const auto starts = [&](std::string_view first, std::string_view last) {
    const std::string_view start = digits.substr(0, first.size());
    return start >= first && start <= last;
  };
  const bool fits = digits.size() == 14   ? starts("300", "305") || starts("36", "36")
                    : digits.size() == 15 ? starts("34", "34") || starts("37", "37")
                    : digits.size() == 16
                        ? starts("2200", "2720") || starts("35", "36") || starts("4", "6")
                        : digits.size() == 19 && starts("4", "6");
  return fits && passes_luhn(digits);
}

size_t card_length(std::string_view text) {
  constexpr size_t kLongest = 19;
  std::array<char, kLongest> digits{};
  size_t count = 0;
  size_t group = 0;
  for (size_t at = 0; at < text.size() && count < kLongest; ++at) {
    if (is_digit(text[at])) {
      digits[count++] = text[at];
      ++group;
      if (ends_word(text, at + 1) && is_card_number({digits.data(), count})) return at + 1;
    } else if ((text[at] == ' ' || text[at] == '-' || text[at] == '.') &&
               std::exchange(group, 0) >= 4) {
      continue;
    } else {
      break;
    }
  }
  return 0;
}

// A British account follows its sort code: "20-45-77 account 41298765".
size_t british_account_length(std::string_view text, std::string_view before) {
  constexpr size_t kDigits = 8;
  constexpr size_t kReach = 32;
  if (text.size() < kDigits || !ends_word(text, kDigits) ||
      !std::ranges::all_of(text.substr(0, kDigits), is_digit)) {
    return 0;
  }
  const std::string near =
      ascii_lower(before.substr(before.size() - std::min(before.size(), kReach)));
  const bool has_sort_code =
      shape_of(near).find(" 99-99-99") != std::string::npos &&
      (near.find("sort") != std::string::npos || near.find("acc") != std::string::npos);
  return has_sort_code ? kDigits : 0;
}

// The middle of INV/2027/0001 or 3.14159 is not the start of anything.
bool continues_token(std::string_view text, size_t at) {
  if (at == 0) return false;
  if (is_alphanumeric(text[at - 1])) return true;
  const char joint = text[at - 1];
  if (at < 2 || text[at] == '+') return false;
  if (joint == '.' || joint == ',') return is_digit(text[at - 2]);
  return (joint == '/' || joint == '-' || joint == '_') && is_alphanumeric(text[at - 2]);
}

struct Detail {
  DataClass data_class;
  size_t length;
};

std::optional<Detail> number_at(std::string_view text, size_t at, FreeTextTargets targets) {
  const std::string_view rest = text.substr(at);
  if (const size_t length = targets.bank_accounts ? iban_length(rest) : 0) {
    return Detail{DataClass::kBankAccount, length};
  }
  if (!is_digit(rest[0]) && rest[0] != '+' && rest[0] != '(') return std::nullopt;
  const std::string_view before = text.substr(0, at);
  const bool in_fraction = at >= 2 && text[at - 1] == '.' && is_digit(text[at - 2]);
  if (const size_t length = in_fraction ? 0 : card_length(rest);
      length > 0 && code_label_of(before) != CodeLabel::kThing) {
    return Detail{DataClass::kSecret, length};
  }
  if (const size_t length = targets.bank_accounts ? british_account_length(rest, before) : 0) {
    return Detail{DataClass::kBankAccount, length};
  }
  if (!targets.phones || continues_token(text, at)) return std::nullopt;
  if (const size_t length = phone_length(rest, before)) {
    return Detail{DataClass::kPhone, length};
  }
  return std::nullopt;
}

void mask_numbers(std::string& text, FreeTextTargets targets) {
  constexpr int kFewestDigits = 7;
  const std::string_view all = text;
  // No number starts after the seventh digit from the end.
  size_t last_start = all.size();
  for (int digits = 0; digits < kFewestDigits; digits += is_digit(all[last_start]) ? 1 : 0) {
    if (last_start-- == 0) return;
  }
  std::string masked;
  size_t copied = 0;
  for (size_t at = 0; at <= last_start; ++at) {
    // An IBAN has a digit in its third place, and any other number starts with one, or with + or (.
    const bool may_start = is_digit(all[at]) || all[at] == '(' || is_digit(all[at + 2]);
    if (all[at] != '+' && (!may_start || (at > 0 && is_alphanumeric(all[at - 1])))) continue;
    if (const auto detail = number_at(all.substr(copied), at - copied, targets)) {
      masked += all.substr(copied, at - copied);
      masked += mask(detail->data_class, all.substr(at, detail->length));
      copied = at + detail->length;
      at = copied - 1;
    }
  }
  if (copied > 0) text = masked.append(all.substr(copied));
}

}  // namespace

void mask_free_text(std::string& text, FreeTextTargets targets) {
  mask_credentials(text);
  if (text.find('@') != std::string::npos) {
    mask_logins(text);
    if (targets.emails) mask_emails(text);
  }
  mask_numbers(text, targets);
}

}  // namespace erp_bridge::privacy
