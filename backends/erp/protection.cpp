#include "backends/erp/protection.h"

#include <array>

#include "backends/common/error.h"

namespace erp_bridge::erp {
namespace {

using privacy::Column;
using privacy::DataClass;

template <class Record>
struct TextField {
  Text Record::* member;
  Column column;
};

constexpr Column kCustomerName{"erp_partners", "name", DataClass::kCustomerName};
constexpr Column kContactName{"erp_partners", "contact_name", DataClass::kPersonName};

constexpr auto kPartnerFields = std::to_array<TextField<Partner>>({
    {&Partner::email, {"erp_partners", "email", DataClass::kEmail}},
    {&Partner::phone, {"erp_partners", "phone", DataClass::kPhone}},
    {&Partner::street, {"erp_partners", "street", DataClass::kStreet}},
    {&Partner::postal_code, {"erp_partners", "postal_code", DataClass::kStreet}},
    {&Partner::city, {"erp_partners", "city"}},
    {&Partner::region, {"erp_partners", "region"}},
    {&Partner::country, {"erp_partners", "country"}},
    {&Partner::segment, {"erp_partners", "segment"}},
    {&Partner::tax_id, {"erp_partners", "tax_id", DataClass::kTaxId}},
});

constexpr Column kSku{"erp_products", "sku"};
constexpr Column kProductName{"erp_products", "name"};
constexpr Column kCategory{"erp_products", "category"};

constexpr auto kProductFields = std::to_array<TextField<Product>>({
    {&Product::name, kProductName},
    {&Product::category, kCategory},
    {&Product::unit, {"erp_products", "unit"}},
});

constexpr Column kNumber{"erp_invoices", "number"};
constexpr Column kInvoicedName{"erp_invoices", "partner_name", DataClass::kCustomerName};
constexpr Column kReference{"erp_invoices", "reference"};
constexpr Column kDescription{"erp_invoice_lines", "description"};

bool is_shown(const Column& column, const privacy::Policy& policy) {
  return policy.decide(column).treatment == privacy::Treatment::kShown;
}

// A code is not free text: 0471-220-118 is a SKU here, not a phone number.
void protect_code(const Column& column, Text& code, const privacy::Policy& policy) {
  if (!is_shown(column, policy)) policy.apply(column, code);
}

}  // namespace

Column deciding_column(const Column& column, const privacy::Policy& policy) {
  const bool is_copy = column.name == kInvoicedName.name && policy.decide(column).setting.empty();
  return is_copy ? kCustomerName : column;
}

Column column_of(const Partner& partner, std::string_view field) {
  for (const auto& each : kPartnerFields) {
    if (each.column.name == field) return each.column;
  }
  return partner.is_person ? kContactName : kCustomerName;
}

void protect(Partner& partner, const privacy::Policy& policy) {
  policy.apply(column_of(partner, "name"), partner.name);
  for (const auto& field : kPartnerFields) policy.apply(field.column, partner.*field.member);
}

void protect(Product& product, const privacy::Policy& policy) {
  protect_code(kSku, product.sku, policy);
  for (const auto& field : kProductFields) policy.apply(field.column, product.*field.member);
}

void protect(Invoice& invoice, const privacy::Policy& policy) {
  policy.apply(deciding_column(kInvoicedName, policy), invoice.partner_name);
  protect_code(kNumber, invoice.number, policy);
  policy.apply(kReference, invoice.reference);
  for (InvoiceLine& line : invoice.lines) policy.apply(kDescription, line.description);
}

void check_searchable(const ProductQuery& query, const privacy::Policy& policy) {
  const auto check = [&](const Text& text, const Column& column) {
    if (!text || is_shown(column, policy)) return;
    throw Refusal("{}.{} is protected by PII_COLUMNS, so it cannot be searched.", column.table,
                  column.name);
  };
  check(query.query, kSku);
  check(query.query, kProductName);
  check(query.category, kCategory);
}

std::vector<Column> text_columns() {
  std::vector<Column> columns = {kCustomerName, kContactName};
  for (const auto& field : kPartnerFields) columns.push_back(field.column);
  columns.push_back(kSku);
  for (const auto& field : kProductFields) columns.push_back(field.column);
  columns.insert(columns.end(), {kNumber, kInvoicedName, kReference, kDescription});
  return columns;
}

}  // namespace erp_bridge::erp
