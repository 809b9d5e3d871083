#pragma once

// The two changes that can be made in an ERP. Each is first planned, which only reads. The fields
// are also the tools' arguments and the generic dialect's params.

#include <array>

#include "backends/common/error.h"
#include "backends/erp/query.h"

namespace erp_bridge::erp {

struct NewLine {
  Id product_id = 0;
  Decimal quantity;
  std::optional<Decimal> unit_price;

  static void fields(auto&& field) {
    field("product_id", &NewLine::product_id, "From search_products.", kIdRules);
    field("quantity", &NewLine::quantity, "Above 0, in the product's own unit.");
    field("unit_price", &NewLine::unit_price, "Leave it out for the ERP's own price.");
  }
  void validate() const;
};

struct NewInvoice {
  Id partner_id = 0;
  std::vector<NewLine> lines;

  static void fields(auto&& field) {
    field("partner_id", &NewInvoice::partner_id, "The customer.", kIdRules);
    field("lines", &NewInvoice::lines, "What to invoice.", {.min = 1, .max = 100});
  }
};

// As much of an invoice as is known before it exists.
struct InvoicePreview : Invoice {
  static void fields(auto&& field) {
    field("state", &Invoice::state, "Always draft.", {.defaulted = true});
    field("partner_id", &Invoice::partner_id, "");
    field("partner_name", &Invoice::partner_name, "");
    field("currency", &Invoice::currency, "ISO 4217 code of all its amounts.");
    field("amount_untaxed", &Invoice::amount_untaxed, "");
    field("amount_tax", &Invoice::amount_tax, "");
    field("amount_total", &Invoice::amount_total, "");
    field("lines", &Invoice::lines, "");
  }
};

struct InvoicePlan {
  InvoicePreview preview;
  std::string values;  // JSON that only the backend which made the plan understands
};

// What is not given stays as it is.
struct PartnerChange {
  Id partner_id = 0;
  Text name;
  Text email;
  Text phone;
  Text street;
  Text postal_code;
  Text city;
  Text country;

  static void fields(auto&& field) {
    using C = PartnerChange;
    field("partner_id", &C::partner_id, "The partner to change.", kIdRules);
    field("name", &C::name, "Its new name.", {.max = 200});
    field("email", &C::email, "Its new email address.", {.max = 200});
    field("phone", &C::phone, "Its new phone number.", {.max = 50});
    field("street", &C::street, "Its new street and number; replaces all lines.", {.max = 200});
    field("postal_code", &C::postal_code, "Its new postal code.", {.max = 20});
    field("city", &C::city, "Its new city.", {.max = 100});
    field("country", &C::country, "Its new country, as an ISO 3166 code such as BE.");
  }
  void validate() const;

  // Without surrounding blanks, and with the country in capitals.
  PartnerChange tidied() const;
  bool moves() const { return street || postal_code || city || country; }

  // A new country takes the region away, since that lay in the old one.
  Partner applied_to(Partner partner) const;
};

struct ChangeableField {
  std::string_view name;
  Text PartnerChange::* given;
  Text Partner::* held;
};

inline constexpr auto kChangeableFields = std::to_array<ChangeableField>({
    {"name", &PartnerChange::name, &Partner::name},
    {"email", &PartnerChange::email, &Partner::email},
    {"phone", &PartnerChange::phone, &Partner::phone},
    {"street", &PartnerChange::street, &Partner::street},
    {"postal_code", &PartnerChange::postal_code, &Partner::postal_code},
    {"city", &PartnerChange::city, &Partner::city},
    {"country", &PartnerChange::country, &Partner::country},
});

struct PartnerPlan {
  Id partner_id = 0;
  std::string values;  // as in InvoicePlan
};

Refusal no_such_partner(Id id);
Refusal no_such_product(Id id);
Refusal no_such_country(std::string_view code);

// What went wrong, without the advice that follows it, which may be to try again.
std::string_view cause_of(const Error& error);

// The ERP has acknowledged the change; only reading the result failed.
class ChangeNotRead : public Error {
 public:
  using Error::Error;
};

// `read` returns an optional record.
auto read_back(std::string_view kind, Id id, auto&& read) {
  std::string cause = "it is not visible to this login";
  try {
    if (auto record = read()) return std::move(*record);
  } catch (const Error& error) {
    cause = cause_of(error);
  }
  throw ChangeNotRead(
      "The ERP has saved {} {}, so do not repeat the call. Only reading it back failed ({}).", kind,
      id, cause);
}

}  // namespace erp_bridge::erp
