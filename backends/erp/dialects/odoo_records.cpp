#include "backends/erp/dialects/odoo_records.h"

#include <algorithm>

#include "backends/common/currency.h"
#include "backends/common/text.h"

// An empty text, date or link is `false`. A link is [id, "display name"].
namespace erp_bridge::erp::odoo {

Text text_of(JsonView value) { return text_or_none(value.string_or_empty()); }
Text link_name(JsonView link) { return text_of(link.at(1)); }
std::optional<Id> link_id(JsonView link) {
  return link.is_array() ? std::optional(link.at(0).integer()) : std::nullopt;
}

std::optional<Date> date_of(JsonView value) {
  if (!value.is_string()) return std::nullopt;
  const auto date = Date::parse(value.string());
  if (!date) throw value.mismatch("a date");
  return date;
}

// Odoo computes in floats, and sends 100.10000000000001. Fourteen digits are free of that noise.
Decimal number_of(JsonView value) {
  const Decimal noisy = value.decimal();
  const auto whole_digits = static_cast<int>(noisy.rounded(0).to_string().size());
  return noisy.rounded(std::max(14 - whole_digits, 2)).without_trailing_zeros();
}

int digits_of(const std::string& currency, const OdooLogin& login) {
  const auto found = login.currency_digits.find(currency);
  return found != login.currency_digits.end() ? found->second : currency_digits(currency);
}

InvoiceLine line_of(JsonView record, std::string_view quantity) {
  InvoiceLine line{.product_id = link_id(record["product_id"]),
                   .description = text_of(record["name"]),
                   .quantity = number_of(record[quantity]),
                   .unit_price = number_of(record["price_unit"]),
                   .amount = record["price_subtotal"].decimal()};
  if (!line.description) line.description = link_name(record["product_id"]);
  if (record["discount"].is_number() && !record["discount"].decimal().is_zero()) {
    line.discount_percent = number_of(record["discount"]);
  }
  return line;
}

namespace {

bool is_true(JsonView value) { return value.is_boolean() && value.boolean(); }
bool is_false(JsonView value) { return value.is_boolean() && !value.boolean(); }

InvoiceKind kind_of(JsonView record) {
  for (const InvoiceKind kind : {InvoiceKind::kInvoice, InvoiceKind::kCreditNote,
                                 InvoiceKind::kBill, InvoiceKind::kBillCredit}) {
    if (std::ranges::count(move_types(kind), record["move_type"].string()) > 0) return kind;
  }
  throw record["move_type"].mismatch("a kind of invoice");
}

// A paid invoice is still "posted", while drafts and cancelled ones keep their whole residual.
// The residual is what the ledger holds open, whatever `payment_state` calls it.
InvoiceState state_of(JsonView record, int digits) {
  const std::string_view state = record["state"].string();
  if (state == "cancel") return InvoiceState::kCancelled;
  if (state != "posted") return InvoiceState::kDraft;
  const bool settled = record["amount_residual"].decimal().rounded(digits).is_zero();
  return settled ? InvoiceState::kPaid : InvoiceState::kPosted;
}

// In the sign of Odoo's own `amount_residual`. Ledger lines are positive where money comes in.
Decimal past_due_instalments(InvoiceKind kind, std::span<const JsonView> lines, Date today) {
  Decimal sum;
  for (const JsonView line : lines) {
    if (line["display_type"].string() == "payment_term" &&
        date_of(line["date_maturity"]).value_or(today) < today) {
      sum += line["amount_residual_currency"].decimal();
    }
  }
  return is_sale(kind) != is_credit(kind) ? sum : -sum;
}

}  // namespace

std::vector<std::string_view> move_types(InvoiceKind kind) {
  switch (kind) {
    case InvoiceKind::kInvoice: return {"out_invoice", "out_receipt"};
    case InvoiceKind::kCreditNote: return {"out_refund"};
    case InvoiceKind::kBill: return {"in_invoice", "in_receipt"};
    default: return {"in_refund"};
  }
}

// Not the *_signed amounts: those are in the company's currency.
Fields invoice_fields() {
  return {"name",           "ref",
          "move_type",      "state",
          "payment_state",  "commercial_partner_id",
          "invoice_date",   "invoice_date_due",
          "currency_id",    "amount_untaxed",
          "amount_tax",     "amount_total",
          "amount_residual"};
}

Fields line_fields() {
  return {
      "move_id",    "display_type", "name",           "product_id",    "quantity",
      "price_unit", "discount",     "price_subtotal", "date_maturity", "amount_residual_currency"};
}

Invoice invoice_of(JsonView record, std::span<const JsonView> lines, const OdooLogin& login,
                   Date today) {
  const std::string currency(record["currency_id"].at(1).string());
  const int digits = digits_of(currency, login);
  Invoice invoice{.id = record["id"].integer(),
                  .number = text_of(record["name"]),
                  .reference = text_of(record["ref"]),
                  .kind = kind_of(record),
                  .state = state_of(record, digits),
                  .partner_id = link_id(record["commercial_partner_id"]),
                  .partner_name = link_name(record["commercial_partner_id"]),
                  .date = date_of(record["invoice_date"]),
                  .due_date = date_of(record["invoice_date_due"]),
                  .currency = currency,
                  .amount_untaxed = record["amount_untaxed"].decimal(),
                  .amount_tax = record["amount_tax"].decimal(),
                  .amount_total = record["amount_total"].decimal(),
                  .amount_due = record["amount_residual"].decimal()};
  if (invoice.number == "/") invoice.number.reset();
  if (record["payment_state"].string_or_empty() == "reversed" && !is_credit(invoice.kind)) {
    invoice.credited_in_full = true;
  }
  invoice.amount_overdue = invoice.due_date.value_or(today) < today
                               ? invoice.amount_due
                               : past_due_instalments(invoice.kind, lines, today);
  for (const JsonView line : lines) {
    if (line["display_type"].string() == "product")
      invoice.lines.push_back(line_of(line, "quantity"));
  }
  if (is_credit(invoice.kind)) invoice.negate();
  invoice.finish(digits);
  return invoice;
}

Fields partner_fields() {
  return {"name",  "active",       "is_company", "parent_id", "partner_share", "employee",
          "email", "phone",        "mobile",     "street",    "street2",       "zip",
          "city",  "country_code", "vat",        "state_id",  "industry_id"};
}

Partner partner_of(JsonView record) {
  std::vector<std::string> street;
  for (const std::string_view field : {"street", "street2"}) {
    if (const Text part = text_of(record[field])) street.push_back(*part);
  }
  const bool is_staff = is_false(record["partner_share"]) || is_true(record["employee"]);
  const auto parent = link_id(record["parent_id"]);
  const Text phone = text_of(record["phone"]);
  return {.id = record["id"].integer(),
          .name = text_of(record["name"]),
          .is_person = !is_true(record["is_company"]) && (parent || is_staff),
          .parent_id = parent,
          .email = text_of(record["email"]),
          .phone = phone ? phone : text_of(record["mobile"]),
          .street = text_or_none(join(street)),
          .postal_code = text_of(record["zip"]),
          .city = text_of(record["city"]),
          .region = link_name(record["state_id"]),
          .country = text_of(record["country_code"]),
          .segment = link_name(record["industry_id"]),
          .tax_id = text_of(record["vat"]),
          .active = !is_false(record["active"])};
}

Fields product_fields() {
  return {"default_code", "display_name", "categ_id", "lst_price",
          "currency_id",  "uom_id",       "active"};
}

Product product_of(JsonView record, const OdooLogin& login) {
  // Only the display name tells variants apart: "[DESK-W] Desk (White)".
  const Text sku = text_of(record["default_code"]);
  std::string_view name = record["display_name"].string();
  if (sku && name.starts_with("[" + *sku + "]")) name.remove_prefix(sku->size() + 2);
  const std::string currency(record["currency_id"].at(1).string());
  return {.id = record["id"].integer(),
          .sku = sku,
          .name = text_or_none(name),
          .category = link_name(record["categ_id"]),
          .price = as_unit_price(number_of(record["lst_price"]), digits_of(currency, login)),
          .currency = currency,
          .unit = link_name(record["uom_id"]),
          .archived = is_false(record["active"]) ? std::optional(true) : std::nullopt};
}

}  // namespace erp_bridge::erp::odoo
