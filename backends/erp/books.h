#pragma once

// What a backend gives the mirror. The fields are also the generic dialect's wire format.

#include <array>

#include "backends/common/error.h"
#include "backends/erp/model.h"

namespace erp_bridge::erp {

enum class Collection { kPartners, kProducts, kInvoices, kOrders, kReceivables };
constexpr auto enum_names(Collection /*tag*/) {
  return names("partners", "products", "invoices", "orders", "receivables");
}
inline constexpr std::array kCollections = {Collection::kPartners, Collection::kProducts,
                                            Collection::kInvoices, Collection::kOrders,
                                            Collection::kReceivables};

struct BookedLine : InvoiceLine {
  std::optional<Decimal> company_amount;

  static void fields(auto&& field) {
    InvoiceLine::fields(field);
    field("company_amount", &BookedLine::company_amount, "");
  }
};

// What invoices and orders share. The company_ amounts are in the company's currency, and may be
// left out where that is the document's too.
struct Document {
  Id id = 0;
  Text number;
  Text reference;
  std::optional<Id> partner_id;
  Text partner_name;
  std::optional<Date> date;
  std::string currency;
  Decimal amount_untaxed;
  Decimal amount_tax;
  Decimal amount_total;
  std::optional<Decimal> company_amount_untaxed;
  std::optional<Decimal> company_amount_total;
  std::vector<BookedLine> lines;

  static void fields(auto&& field) {
    field("id", &Document::id, "");
    field("number", &Document::number, "");
    field("reference", &Document::reference, "");
    field("partner_id", &Document::partner_id, "");
    field("partner_name", &Document::partner_name, "");
    field("date", &Document::date, "");
    field("currency", &Document::currency, "");
    field("amount_untaxed", &Document::amount_untaxed, "");
    field("amount_tax", &Document::amount_tax, "");
    field("amount_total", &Document::amount_total, "");
    field("company_amount_untaxed", &Document::company_amount_untaxed, "");
    field("company_amount_total", &Document::company_amount_total, "");
    field("lines", &Document::lines, "", {.defaulted = true});
  }

  // Sets the company_ amounts. `rate` is what one unit of the company's currency costs in this one.
  void convert(double rate, int digits);
};

// A customer invoice or credit note.
struct BookedInvoice : Document {
  InvoiceKind kind = InvoiceKind::kInvoice;
  InvoiceState state = InvoiceState::kDraft;
  std::optional<bool> credited_in_full;
  std::optional<Date> due_date;
  std::optional<Date> paid_date;
  Decimal amount_due;

  static void fields(auto&& field) {
    Document::fields(field);
    field("kind", &BookedInvoice::kind, "");
    field("state", &BookedInvoice::state, "");
    field("credited_in_full", &BookedInvoice::credited_in_full, "");
    field("due_date", &BookedInvoice::due_date, "");
    field("paid_date", &BookedInvoice::paid_date, "");
    field("amount_due", &BookedInvoice::amount_due, "");
  }

  static BookedInvoice from(Invoice invoice);
  bool counts() const { return state == InvoiceState::kPosted || state == InvoiceState::kPaid; }
};

enum class OrderState { kDraft, kConfirmed, kCancelled };
constexpr auto enum_names(OrderState /*tag*/) { return names("draft", "confirmed", "cancelled"); }

enum class Delivery { kPending, kPartial, kDelivered };
constexpr auto enum_names(Delivery /*tag*/) { return names("pending", "partial", "delivered"); }

struct Order : Document {
  OrderState state = OrderState::kDraft;
  std::optional<Delivery> delivery;  // empty when there is nothing to deliver
  std::optional<Date> promised_date;
  std::optional<Date> delivered_date;

  static void fields(auto&& field) {
    Document::fields(field);
    field("state", &Order::state, "");
    field("delivery", &Order::delivery, "");
    field("promised_date", &Order::promised_date, "");
    field("delivered_date", &Order::delivered_date, "");
  }

  bool counts() const { return state == OrderState::kConfirmed; }
};

// An open line of the customer ledger: an instalment, or a credit or payment not yet matched.
struct Receivable {
  Id id = 0;
  std::optional<Id> partner_id;
  std::optional<Id> invoice_id;
  Date date;
  std::optional<Date> due_date;
  Decimal company_amount;  // still open; negative when the company owes it

  static void fields(auto&& field) {
    field("id", &Receivable::id, "");
    field("partner_id", &Receivable::partner_id, "");
    field("invoice_id", &Receivable::invoice_id, "");
    field("date", &Receivable::date, "");
    field("due_date", &Receivable::due_date, "");
    field("company_amount", &Receivable::company_amount, "");
  }
};

// The first `limit` records by id, of those after `after_id` and, if given, among `ids`.
struct BatchQuery {
  Collection collection = Collection::kPartners;
  Id after_id = 0;
  std::optional<std::vector<Id>> ids;
  int64_t limit = 100;
  Text time_zone;  // in which moments become dates; empty for this machine's

  static void fields(auto&& field) {
    field("collection", &BatchQuery::collection, "");
    field("after_id", &BatchQuery::after_id, "", {.min = 0, .defaulted = true});
    field("ids", &BatchQuery::ids, "");
    field("limit", &BatchQuery::limit, "", {.min = 1, .max = 10'000, .defaulted = true});
    field("time_zone", &BatchQuery::time_zone, "");
  }
};

// Only the collection that was asked for has records.
struct Batch {
  std::vector<Partner> partners;
  std::vector<Product> products;
  std::vector<BookedInvoice> invoices;
  std::vector<Order> orders;
  std::vector<Receivable> receivables;

  static void fields(auto&& field) {
    field("partners", &Batch::partners, "", {.defaulted = true});
    field("products", &Batch::products, "", {.defaulted = true});
    field("invoices", &Batch::invoices, "", {.defaulted = true});
    field("orders", &Batch::orders, "", {.defaulted = true});
    field("receivables", &Batch::receivables, "", {.defaulted = true});
  }

  std::vector<Id> ids() const;
};

struct SurveyQuery {
  Text cursor;  // of the last survey that was acted on

  static void fields(auto&& field) { field("cursor", &SurveyQuery::cursor, ""); }
};

struct CollectionSurvey {
  int64_t count = 0;
  // Holds at least those made or changed since the cursor. Empty if any may have been.
  std::optional<std::vector<Id>> changed;
  Text missing;  // why the ERP cannot give this collection

  static void fields(auto&& field) {
    field("count", &CollectionSurvey::count, "", {.min = 0, .defaulted = true});
    field("changed", &CollectionSurvey::changed, "");
    field("missing", &CollectionSurvey::missing, "");
  }
};

// Whose books these are, what they hold, and what has changed in them.
struct Survey {
  std::string identity;  // another one means other books, or another view of them
  Text company;
  std::string currency;
  std::optional<int64_t> currency_digits;
  Text time_zone;
  Text cursor;
  Text deliveries_missing;  // why orders have no delivery state
  CollectionSurvey partners;
  CollectionSurvey products;
  CollectionSurvey invoices;
  CollectionSurvey orders;
  CollectionSurvey receivables;

  static void fields(auto&& field) {
    field("identity", &Survey::identity, "", {.defaulted = true});
    field("company", &Survey::company, "");
    field("currency", &Survey::currency, "");
    field("currency_digits", &Survey::currency_digits, "", {.min = 0, .max = 6});
    field("time_zone", &Survey::time_zone, "");
    field("cursor", &Survey::cursor, "");
    field("deliveries_missing", &Survey::deliveries_missing, "");
    field("partners", &Survey::partners, "");
    field("products", &Survey::products, "");
    field("invoices", &Survey::invoices, "");
    field("orders", &Survey::orders, "");
    field("receivables", &Survey::receivables, "");
  }

  CollectionSurvey& of(Collection collection);
  const CollectionSurvey& of(Collection collection) const;
  int digits() const;
};

// The ERP lacks a model, or keeps it from this login.
class Unreadable : public Error {
 public:
  using Error::Error;
};

double to_double(const Decimal& value);

// Rounded to `digits`. Throws BadValue for a rate that is not a positive number.
Decimal divided(const Decimal& amount, double rate, int digits);

}  // namespace erp_bridge::erp
