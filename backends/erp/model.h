#pragma once

// The records that every backend returns. Their fields are also the tools' results and the generic
// dialect's wire format.

#include <optional>
#include <string>
#include <vector>

#include "backends/common/date.h"
#include "backends/common/decimal.h"
#include "backends/common/fields.h"

namespace erp_bridge::erp {

using Id = int64_t;
using Text = std::optional<std::string>;  // never an empty string

struct Partner {
  Id id = 0;
  Text name;
  bool is_person = false;
  std::optional<Id> parent_id;
  Text email;
  Text phone;
  Text street;
  Text postal_code;
  Text city;
  Text region;
  Text country;
  Text segment;
  Text tax_id;
  bool active = true;

  static void fields(auto&& field) {
    field("id", &Partner::id, "");
    field("name", &Partner::name, "");
    field("is_person", &Partner::is_person,
          "A contact or a member of staff, rather than a party that is invoiced.",
          {.defaulted = true});
    field("parent_id", &Partner::parent_id, "The company that a contact belongs to.");
    field("email", &Partner::email, "");
    field("phone", &Partner::phone, "");
    field("street", &Partner::street, "");
    field("postal_code", &Partner::postal_code, "");
    field("city", &Partner::city, "");
    field("region", &Partner::region, "State or province.");
    field("country", &Partner::country, "ISO 3166 code, such as BE.");
    field("segment", &Partner::segment, "Its industry or category.");
    field("tax_id", &Partner::tax_id, "");
    field("active", &Partner::active, "False when archived.", {.defaulted = true});
  }
};

struct Product {
  Id id = 0;
  Text sku;
  Text name;
  Text category;
  std::optional<Decimal> price;
  std::string currency;
  Text unit;
  std::optional<bool> archived;

  static void fields(auto&& field) {
    field("id", &Product::id, "");
    field("sku", &Product::sku, "");
    field("name", &Product::name, "");
    field("category", &Product::category, "");
    field("price", &Product::price, "List price of one unit.");
    field("currency", &Product::currency, "ISO 4217 code.");
    field("unit", &Product::unit, "");
    field("archived", &Product::archived, "");
  }
};

enum class InvoiceState { kDraft, kPosted, kPaid, kCancelled };
constexpr auto enum_names(InvoiceState /*tag*/) {
  return names("draft", "posted", "paid", "cancelled");
}

enum class InvoiceKind { kInvoice, kCreditNote, kBill, kBillCredit };
constexpr auto enum_names(InvoiceKind /*tag*/) {
  return names("invoice", "credit_note", "bill", "bill_credit");
}

constexpr bool is_credit(InvoiceKind kind) {
  return kind == InvoiceKind::kCreditNote || kind == InvoiceKind::kBillCredit;
}
constexpr bool is_sale(InvoiceKind kind) {
  return kind == InvoiceKind::kInvoice || kind == InvoiceKind::kCreditNote;
}

struct InvoiceLine {
  std::optional<Id> product_id;
  Text description;
  Decimal quantity;
  Decimal unit_price;
  std::optional<Decimal> discount_percent;
  Decimal amount;

  static void fields(auto&& field) {
    field("product_id", &InvoiceLine::product_id, "");
    field("description", &InvoiceLine::description, "");
    field("quantity", &InvoiceLine::quantity, "");
    field("unit_price", &InvoiceLine::unit_price, "");
    field("discount_percent", &InvoiceLine::discount_percent, "");
    field("amount", &InvoiceLine::amount, "Net of discount and tax.");
  }
};

struct Invoice {
  Id id = 0;
  Text number;
  Text reference;
  InvoiceKind kind = InvoiceKind::kInvoice;
  InvoiceState state = InvoiceState::kDraft;
  std::optional<bool> credited_in_full;
  std::optional<Id> partner_id;
  Text partner_name;
  std::optional<Date> date;
  std::optional<Date> due_date;
  std::string currency;
  Decimal amount_untaxed;
  Decimal amount_tax;
  Decimal amount_total;
  Decimal amount_due;
  std::optional<Decimal> amount_overdue;
  std::vector<InvoiceLine> lines;
  std::optional<int64_t> lines_omitted;

  static void fields(auto&& field) {
    field("id", &Invoice::id, "");
    field("number", &Invoice::number, "A draft may have none.");
    field("reference", &Invoice::reference, "");
    field("kind", &Invoice::kind, "");
    field("state", &Invoice::state, "");
    field("credited_in_full", &Invoice::credited_in_full,
          "True when a credit note settled it, not a payment.");
    field("partner_id", &Invoice::partner_id, "The party that owes or is owed, not its contact.");
    field("partner_name", &Invoice::partner_name, "");
    field("date", &Invoice::date, "");
    field("due_date", &Invoice::due_date, "Of the last instalment.");
    field("currency", &Invoice::currency, "ISO 4217 code of all its amounts.");
    field("amount_untaxed", &Invoice::amount_untaxed, "");
    field("amount_tax", &Invoice::amount_tax, "");
    field("amount_total", &Invoice::amount_total, "Negative for a credit.");
    field("amount_due", &Invoice::amount_due, "Still unpaid; 0 unless the state is posted.");
    field("amount_overdue", &Invoice::amount_overdue,
          "The part of amount_due that is past its due date, if any.");
    field("lines", &Invoice::lines, "", {.defaulted = true});
    field("lines_omitted", &Invoice::lines_omitted,
          "Lines left out to fit the size limit. The totals still cover them.");
  }

  // Drops the later half of the lines. False if there are none.
  bool shrink();

  // Negates the amounts and quantities, for an ERP that keeps credits positive.
  void negate();

  // Every backend's last step: rounds amounts to the currency's digits, and clears what is due
  // unless the invoice is posted.
  void finish(int digits);
};

// With the currency's digits, or with its own where it has more: 250.00, but 0.0475.
Decimal as_unit_price(const Decimal& price, int digits);

Text text_or_none(std::string_view text);

}  // namespace erp_bridge::erp
