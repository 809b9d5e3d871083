#include "backends/privacy/mask.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::privacy {
namespace {

constexpr std::string_view kStars = "***";

// Nothing is kept of a value that its first character would give away whole.
std::string keep_initial(std::string_view value) {
  const size_t length = utf8_length(value);
  return std::string(length < value.size() ? value.substr(0, length) : "").append(kStars);
}

std::string keep_last_two_digits(std::string_view value) {
  constexpr size_t kShortestToHint = 6;
  std::string digits;
  std::ranges::copy_if(value, std::back_inserter(digits), is_digit);
  if (digits.size() < kShortestToHint) return std::string(kStars);
  return std::string(kStars) + digits.substr(digits.size() - 2);
}

// The field may hold "Ann <ann@a.example>, bob@b.example": only the first domain is kept.
std::string keep_domain(std::string_view value) {
  const size_t at = value.find('@');
  if (at == std::string_view::npos) return std::string(kStars);
  const std::string_view rest = value.substr(at + 1);
  const auto end = std::ranges::find_if(
      rest, [](char c) { return is_ascii(c) && !is_alphanumeric(c) && c != '.' && c != '-'; });
  const bool runs_into_next_address = end != rest.end() && *end == '@';
  if (runs_into_next_address) return std::string(kStars);
  return keep_initial(value.substr(0, at)).append("@").append(rest.begin(), end);
}

}  // namespace

std::string mask(DataClass data_class, std::string_view value) {
  value = trim(value);
  switch (data_class) {
    case DataClass::kEmail: return keep_domain(value);
    case DataClass::kPhone:
    case DataClass::kNationalId:
    case DataClass::kTaxId:
    case DataClass::kBankAccount: return keep_last_two_digits(value);
    case DataClass::kPersonName:
    case DataClass::kCustomerName: return keep_initial(value);
    default: return std::string(kStars);
  }
}

}  // namespace erp_bridge::privacy
