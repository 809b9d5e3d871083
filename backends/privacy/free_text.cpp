#include "backends/privacy/free_text.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "backends/common/text.h"
#include "backends/privacy/credentials.h"
#include "backends/privacy/mask.h"
#include "backends/privacy/written_digits.h"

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
  return has_top_level ? domain.size() : 0;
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
  const auto step = [](int remainder, char c) {
    return is_digit(c) ? (remainder * 10 + c - '0') % 97
                       : (remainder * 100 + (c | 0x20) - 'a' + 10) % 97;
  };
  size_t length = 0;
  int remainder = 0;
  for (size_t at = 4, count = 4; at < text.size() && count < kLongest; ++at) {
    if (text[at] == ' ' && count % 4 == 0 && !ends_word(text, at + 1)) continue;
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

// Thirteen digits are left out: one barcode in ten would pass.
bool is_card_number(std::string_view digits) {
  const char network = digits.front();
  const bool fits = network == '3' ? digits.size() >= 14 && digits.size() <= 16
                                   : digits.size() == 16 || digits.size() == 19;
  return fits && network >= '2' && network <= '6' && passes_luhn(digits);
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
    } else if ((text[at] == ' ' || text[at] == '-') && std::exchange(group, 0) >= 4) {
      continue;
    } else {
      break;
    }
  }
  return 0;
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
  if (at > 0 && is_alphanumeric(text[at - 1]) && text[at] != '+') return std::nullopt;
  const std::string_view rest = text.substr(at);
  if (const size_t length = targets.bank_accounts ? iban_length(rest) : 0) {
    return Detail{DataClass::kBankAccount, length};
  }
  const bool in_fraction = at >= 2 && text[at - 1] == '.' && is_digit(text[at - 2]);
  if (const size_t length = in_fraction ? 0 : card_length(rest)) {
    return Detail{DataClass::kSecret, length};
  }
  if (!targets.phones || continues_token(text, at)) return std::nullopt;
  if (const size_t length = phone_length(rest, text.substr(0, at))) {
    return Detail{DataClass::kPhone, length};
  }
  return std::nullopt;
}

void mask_numbers(std::string& text, FreeTextTargets targets) {
  const std::string_view all = text;
  std::string masked;
  size_t copied = 0;
  for (size_t at = 0; at < all.size(); ++at) {
    if (const auto detail = number_at(all, at, targets)) {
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
  if (targets.emails) mask_emails(text);
  constexpr ptrdiff_t kFewestDigits = 7;
  if (std::ranges::count_if(text, is_digit) >= kFewestDigits) mask_numbers(text, targets);
}

}  // namespace erp_bridge::privacy
