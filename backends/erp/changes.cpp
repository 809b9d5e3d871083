#include "backends/erp/changes.h"

#include <algorithm>

#include "backends/common/secret.h"
#include "backends/common/text.h"

namespace erp_bridge::erp {
namespace {

// Within these, a number survives the ERPs' floating point.
void check_size(std::string_view name, const Decimal& number) {
  constexpr int64_t kLargest = 999'999'999;
  constexpr int kMostPlaces = 6;
  if (number > Decimal(kLargest) || number.rounded(kMostPlaces) != number) {
    throw BadValue("'{}' must be at most {}, with at most {} decimal places", name, kLargest,
                   kMostPlaces);
  }
}

void check_text(std::string_view name, std::string_view text) {
  // An assistant may retype a mask with fewer stars, or escape them as in Markdown.
  const std::string_view stars = name == "email" || name == "phone" ? "*" : "**";
  if (replace_all(text, "\\", "").find(stars) != std::string::npos ||
      text.find(kHiddenSecret) != std::string_view::npos) {
    throw BadValue("'{}' is a masked value; leave it out to keep it, or ask the user for it", name);
  }
  if (text.empty()) throw BadValue("'{}' must not be blank", name);
  if (std::ranges::any_of(text, [](char c) { return is_ascii(c) && c < ' '; })) {
    throw BadValue("'{}' must be one line of text", name);
  }
}

bool is_email(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '@');
  return parts.size() == 2 && !parts[0].empty() && parts[1].find('.') != std::string_view::npos &&
         text.find_first_of(" ,;<>") == std::string_view::npos;
}

}  // namespace

void NewLine::validate() const {
  if (quantity <= Decimal()) throw BadValue("'quantity' must be above 0");
  check_size("quantity", quantity);
  if (!unit_price) return;
  if (unit_price->is_negative()) throw BadValue("'unit_price' must not be negative");
  check_size("unit_price", *unit_price);
}

void PartnerChange::validate() const {
  std::vector<std::string_view> left_out;
  for (const ChangeableField& field : kChangeableFields) {
    if (const Text& text = this->*field.given) {
      check_text(field.name, trim(*text));
    } else {
      left_out.push_back(field.name);
    }
  }
  if (left_out.size() == kChangeableFields.size()) {
    throw BadValue("give a new value for at least one of {}", join(left_out));
  }
  if (email && !is_email(trim(*email))) throw BadValue("'email' must be one email address");
  if (phone && std::ranges::none_of(*phone, is_digit)) throw BadValue("'phone' has no digits");
  if (country && (trim(*country).size() != 2 || !std::ranges::all_of(trim(*country), is_letter))) {
    throw BadValue("'country' must be a two-letter ISO 3166 code, such as BE");
  }
}

PartnerChange PartnerChange::tidied() const {
  PartnerChange tidy{partner_id};
  for (const ChangeableField& field : kChangeableFields) {
    tidy.*field.given = text_or_none((this->*field.given).value_or(""));
  }
  if (tidy.country) tidy.country = ascii_upper(*tidy.country);
  return tidy;
}

Partner PartnerChange::applied_to(Partner partner) const {
  if (country && country != partner.country) partner.region.reset();
  for (const ChangeableField& field : kChangeableFields) {
    if (this->*field.given) partner.*field.held = this->*field.given;
  }
  return partner;
}

Refusal no_such_partner(Id id) {
  return Refusal("Partner {} was not found; take partner_id from a result of list_invoices.", id);
}

Refusal no_such_product(Id id) {
  return Refusal(
      "Product {} was not found, or is archived; take product_id from a result of search_products.",
      id);
}

Refusal no_such_country(std::string_view code) {
  return Refusal("The ERP knows no country '{}'; give an ISO 3166 code that it has.", code);
}

std::string_view cause_of(const Error& error) {
  std::string_view text = error.what();
  text = text.substr(0, text.find(';'));
  if (text.ends_with('.')) text.remove_suffix(1);
  return text;
}

}  // namespace erp_bridge::erp
