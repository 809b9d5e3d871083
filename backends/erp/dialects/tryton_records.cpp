#include "backends/erp/dialects/tryton_records.h"

#include <algorithm>

#include "backends/common/text.h"

// A dotted field comes back under a key that ends in the dot: "party.name" as ["party."]["name"].
namespace erp_bridge::erp::tryton {

Text text_of(JsonView value) { return text_or_none(value.string_or_empty()); }

// On SQLite a boolean arrives as 0 or 1.
bool flag_of(JsonView value) { return value.is_integer() ? value.integer() != 0 : value.boolean(); }

Decimal decimal_of(JsonView value) {
  return (value.is_object() ? value["decimal"] : value).decimal();
}

std::optional<Date> date_of(JsonView value) {
  if (value.is_null()) return std::nullopt;
  const auto part = [&](std::string_view name) { return static_cast<int>(value[name].integer()); };
  const auto date = Date::from({part("year"), part("month"), part("day")});
  if (!date) throw value.mismatch("a date");
  return date;
}

InvoiceLine line_of(JsonView record) {
  const JsonView product = record["product."];
  const Text description = text_of(record["description"]);
  const auto or_zero = [](JsonView value) {
    return value.is_null() ? Decimal() : decimal_of(value);
  };
  return {.product_id = product.is_null() ? std::nullopt : std::optional(product["id"].integer()),
          .description = description ? description : text_of(product["name"]),
          .quantity = or_zero(record["quantity"]),
          .unit_price = or_zero(record["unit_price"]),
          .amount = decimal_of(record["amount"])};
}

namespace {

bool is_from_supplier(JsonView record) { return record["type"].string() == "in"; }

// Tryton calls an invoice that was credited in full "cancelled", yet its credit note "paid".
// Both are in the books, so leaving the first out would take the sale off twice.
bool is_credited_in_full(JsonView record) {
  return record["state"].string() == "cancelled" &&
         record["cancel_move."]["origin"].string_or_empty().starts_with(kFromInvoice);
}

InvoiceState state_of(JsonView record) {
  const std::string_view state = record["state"].string();
  if (state == "posted") return InvoiceState::kPosted;
  if (state == "paid" || is_credited_in_full(record)) return InvoiceState::kPaid;
  return state == "cancelled" ? InvoiceState::kCancelled : InvoiceState::kDraft;
}

InvoiceKind kind_of(JsonView record, const Decimal& total) {
  if (is_from_supplier(record)) {
    return total.is_negative() ? InvoiceKind::kBillCredit : InvoiceKind::kBill;
  }
  return total.is_negative() ? InvoiceKind::kCreditNote : InvoiceKind::kInvoice;
}

}  // namespace

Fields overdue_fields() {
  return {"type",
          "amount_to_pay",
          "lines_to_pay.maturity_date",
          "lines_to_pay.reconciliation",
          "lines_to_pay.debit",
          "lines_to_pay.credit",
          "lines_to_pay.amount_second_currency"};
}

// A part payment leaves the instalments whole, so it is taken to pay the oldest first.
Decimal amount_overdue(JsonView record, Date today) {
  const Decimal due = decimal_of(record["amount_to_pay"]);
  Decimal not_yet_due;
  bool any_past_due = false;
  for (const JsonView instalment : record["lines_to_pay."].elements()) {
    if (!instalment["reconciliation"].is_null()) continue;
    if (date_of(instalment["maturity_date"]).value_or(today) < today) {
      any_past_due = true;
      continue;
    }
    const JsonView foreign = instalment["amount_second_currency"];
    not_yet_due += foreign.is_null()
                       ? decimal_of(instalment["debit"]) - decimal_of(instalment["credit"])
                       : decimal_of(foreign);
  }
  const Decimal overdue = is_from_supplier(record) ? due + not_yet_due : due - not_yet_due;
  return any_past_due && overdue.is_negative() == due.is_negative() ? overdue : Decimal();
}

Fields invoice_fields() {
  Fields fields = overdue_fields();
  fields.insert(fields.end(),
                {"number", "reference", "state", "cancel_move.origin", "party.name", "invoice_date",
                 "currency.code", "currency.digits", "untaxed_amount", "tax_amount", "total_amount",
                 "lines.type", "lines.description", "lines.product.name", "lines.quantity",
                 "lines.unit_price", "lines.amount"});
  return fields;
}

Invoice invoice_of(JsonView record, Date today) {
  const Decimal total = decimal_of(record["total_amount"]);
  Invoice invoice{.id = record["id"].integer(),
                  .number = text_of(record["number"]),
                  .reference = text_of(record["reference"]),
                  .kind = kind_of(record, total),
                  .state = state_of(record),
                  .partner_id = record["party."]["id"].integer(),
                  .partner_name = text_of(record["party."]["name"]),
                  .date = date_of(record["invoice_date"]),
                  .currency = std::string(record["currency."]["code"].string()),
                  .amount_untaxed = decimal_of(record["untaxed_amount"]),
                  .amount_tax = decimal_of(record["tax_amount"]),
                  .amount_total = total,
                  .amount_due = decimal_of(record["amount_to_pay"]),
                  .amount_overdue = amount_overdue(record, today)};
  if (is_credited_in_full(record)) invoice.credited_in_full = true;
  for (const JsonView instalment : record["lines_to_pay."].elements()) {
    invoice.due_date = std::max(invoice.due_date, date_of(instalment["maturity_date"]));
  }
  for (const JsonView line : record["lines."].elements()) {
    if (line["type"].string() == "line") invoice.lines.push_back(line_of(line));
  }
  invoice.finish(static_cast<int>(record["currency."]["digits"].integer()));
  return invoice;
}

Fields partner_fields() {
  return {"name",
          "active",
          "email",
          "phone",
          "mobile",
          "tax_identifier.code",
          "addresses.invoice",
          "addresses.street",
          "addresses.postal_code",
          "addresses.city",
          "addresses.subdivision.name",
          "addresses.country.code",
          "categories.name"};
}

JsonView address_of(JsonView party) {
  const std::vector<JsonView> addresses = party["addresses."].elements();
  const auto for_invoices = std::ranges::find_if(addresses, [](JsonView address) {
    return !address["invoice"].is_null() && flag_of(address["invoice"]);
  });
  return for_invoices != addresses.end() ? *for_invoices : party["addresses."].at(0);
}

Partner partner_of(JsonView record) {
  const JsonView address = address_of(record);
  std::vector<std::string_view> categories;
  for (const JsonView category : record["categories."].elements()) {
    categories.push_back(category["name"].string());
  }
  std::ranges::sort(categories);
  const Text phone = text_of(record["phone"]);
  return {
      .id = record["id"].integer(),
      .name = text_of(record["name"]),
      .email = text_of(record["email"]),
      .phone = phone ? phone : text_of(record["mobile"]),
      .street = text_or_none(replace_all(trim(address["street"].string_or_empty()), "\n", ", ")),
      .postal_code = text_of(address["postal_code"]),
      .city = text_of(address["city"]),
      .region = text_of(address["subdivision."]["name"]),
      .country = text_of(address["country."]["code"]),
      .segment = text_or_none(join(categories)),
      .tax_id = text_of(record["tax_identifier."]["code"]),
      .active = flag_of(record["active"])};
}

Fields product_fields() {
  return {"code", "name", "categories_all.rec_name", "list_price", "default_uom.name", "active"};
}

Product product_of(JsonView record, const std::string& currency, int digits) {
  std::vector<std::string_view> categories;
  for (const JsonView category : record["categories_all."].elements()) {
    categories.push_back(category["rec_name"].string());
  }
  Product product{.id = record["id"].integer(),
                  .sku = text_of(record["code"]),
                  .name = text_of(record["name"]),
                  .category = text_or_none(join(categories)),
                  .currency = currency,
                  .unit = text_of(record["default_uom."]["name"])};
  if (!flag_of(record["active"])) product.archived = true;
  if (!record["list_price"].is_null()) {
    product.price = as_unit_price(decimal_of(record["list_price"]), digits);
  }
  return product;
}

}  // namespace erp_bridge::erp::tryton
