#include "backends/privacy/classifier_content.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "backends/common/text.h"
#include "backends/privacy/credentials.h"
#include "backends/privacy/free_text.h"
#include "backends/privacy/mask.h"
#include "backends/privacy/written_addresses.h"
#include "backends/privacy/written_digits.h"
#include "backends/privacy/written_names.h"

namespace erp_bridge::privacy {
namespace {

constexpr size_t kLongestDetail = 120;

// Whether the value is one detail of this class and nothing else.
bool is_wholly(DataClass data_class, std::string_view value) {
  if (value.size() > kLongestDetail) return false;
  std::string masked(value);
  mask_free_text(masked, {.emails = data_class == DataClass::kEmail,
                          .phones = data_class == DataClass::kPhone,
                          .bank_accounts = data_class == DataClass::kBankAccount});
  return masked != value && masked == mask(data_class, value);
}

bool is_card(std::string_view value) { return is_wholly(DataClass::kSecret, value); }
bool is_bank_account(std::string_view value) {
  if (value.size() > kLongestDetail) return false;
  constexpr auto kNational = names("99-99-99 99999999", "9999 9999 99 9999999999");
  return is_letter(value.front()) ? is_wholly(DataClass::kBankAccount, value)
                                  : std::ranges::count(kNational, shape_of(value)) > 0;
}
bool is_phone(std::string_view value) { return is_wholly(DataClass::kPhone, value); }

bool is_email(std::string_view value) {
  const size_t open = value.find('<');
  if (open != std::string_view::npos && value.ends_with('>')) value.remove_prefix(open + 1);
  value = value.substr(0, value.find_first_of(">,;"));
  return value.find('@') != std::string_view::npos && is_wholly(DataClass::kEmail, value);
}

bool is_national_id(std::string_view value) {
  constexpr auto kShapes =
      names("999-99-9999", "99.99.99-999.99", "AA 99 99 99 A", "AA999999A", "99999999A",
            "9 99 99 99 999 999 99", "999.9999.9999.99", "A9999999A");
  return value.size() <= kLongestDetail && std::ranges::count(kShapes, shape_of(value)) > 0;
}

bool is_ip_address(std::string_view value) {
  const std::string address(value.substr(0, std::min(value.find('/'), kLongestDetail)));
  in6_addr parsed{};
  // A version such as 1.2.0.4 is shorter than any address in use.
  constexpr size_t kShortest = 8;
  return address.size() >= kShortest && (inet_pton(AF_INET, address.c_str(), &parsed) == 1 ||
                                         inet_pton(AF_INET6, address.c_str(), &parsed) == 1);
}

// By the classes of a JSON document's keys, or of an XML document's elements.
bool has_key(std::string_view value, bool (*is_wanted)(DataClass)) {
  const auto is_wanted_name = [&](std::string_view name) {
    return name.size() <= kLongestDetail && is_wanted(classify({.name = name}).data_class);
  };
  if (value.starts_with('<')) {
    return std::ranges::any_of(split(value, '<'), [&](std::string_view tag) {
      return tag.starts_with('/') && is_wanted_name(tag.substr(0, tag.find('>')));
    });
  }
  if (!value.starts_with('{') && !value.starts_with('[')) return false;
  const std::vector<std::string_view> parts = split(value, '"');
  for (size_t i = 1; i + 1 < parts.size(); ++i) {
    if (parts[i + 1].starts_with(':') && is_wanted_name(parts[i])) return true;
  }
  return false;
}

// Of a list such as {a,b} or ["a","b"]. Any other value is given whole.
std::string_view first_element(std::string_view value) {
  const bool is_list = (value.starts_with('{') || value.starts_with('[')) &&
                       value.find(':') == std::string_view::npos;
  if (!is_list) return value;
  value.remove_prefix(std::min(value.size(), value.find_first_not_of("{[\" ")));
  return value.substr(0, value.find_first_of("\",]}"));
}

bool is_document_with_secret(std::string_view value) {
  return has_key(value, [](DataClass key) { return key == DataClass::kSecret; });
}

bool is_document_about_person(std::string_view value) {
  return has_key(value, [](DataClass key) {
    return key == DataClass::kPersonName ||
           (is_contact_or_identity(key) && key != DataClass::kPhoto);
  });
}

struct Detector {
  DataClass data_class;
  bool (*matches)(std::string_view);
  ptrdiff_t percent;  // of the values; higher where business codes can look the same
  std::string_view what;
};

constexpr auto kDetectors = std::to_array<Detector>({
    {DataClass::kSecret, is_credential, 20, "password hashes or keys"},
    {DataClass::kSecret, is_card, 60, "card numbers"},
    {DataClass::kEmail, is_email, 30, "email addresses"},
    {DataClass::kBankAccount, is_bank_account, 30, "bank account numbers"},
    {DataClass::kNationalId, is_national_id, 70, "national identity numbers"},
    {DataClass::kIpAddress, is_ip_address, 70, "IP addresses"},
    {DataClass::kPhone, is_phone, 60, "phone numbers"},
    {DataClass::kSecret, is_document_with_secret, 0, "JSON or XML with secrets in it"},
    {DataClass::kPersonalNote, is_document_about_person, 20,
     "JSON or XML with personal data in it"},
    {DataClass::kStreet, is_street_address, 50, "street addresses"},
});

}  // namespace

Classification classify_content(std::span<const std::string> sample) {
  std::vector<std::string_view> values;
  for (const std::string& value : sample) {
    const std::string_view first = first_element(trim(value));
    if (!first.empty()) values.push_back(first);
  }
  if (values.empty()) return {};
  for (const Detector& detector : kDetectors) {
    const ptrdiff_t matches = std::ranges::count_if(values, detector.matches);
    if (matches > 0 && matches * 100 >= std::ssize(values) * detector.percent) {
      return {detector.data_class, "its values look like " + std::string(detector.what)};
    }
  }
  if (are_names(values)) return {DataClass::kPersonName, "its values look like people's names"};
  return {};
}

}  // namespace erp_bridge::privacy
