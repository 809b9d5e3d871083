// Tryton's records as the mirror's.

#include "backends/erp/dialects/tryton_books.h"

#include <set>

namespace erp_bridge::erp::tryton {
namespace {

Decimal balance_of(JsonView line) { return decimal_of(line["debit"]) - decimal_of(line["credit"]); }

std::optional<Id> id_of(JsonView link) {
  return link.is_null() ? std::nullopt : std::optional(link.integer());
}

std::vector<Partner> partners(const Search& erp, const BatchQuery& query) {
  const JsonDocument found = find(erp, query, partner_fields());
  std::vector<Partner> all;
  for (const JsonView record : found.root().elements()) all.push_back(partner_of(record));
  if (all.empty()) return all;
  const JsonDocument staff =
      erp.in("company.employee")
          .all(every(clause("party", ">=", all.front().id), clause("party", "<=", all.back().id)),
               {"party"});
  for (const JsonView employee : staff.root().elements()) {
    const auto party = std::ranges::find(all, employee["party"].integer(), &Partner::id);
    if (party != all.end()) party->is_person = true;
  }
  return all;
}

std::vector<Product> products(const Search& erp, const BatchQuery& query) {
  const JsonDocument found = find(erp, query, product_fields());
  std::vector<Product> all;
  for (const JsonView record : found.root().elements()) {
    all.push_back(product_of(record, erp.login.currency, erp.login.currency_digits));
  }
  return all;
}

// Only the ledger has an invoice's amounts in the company's currency.
void add_company_amounts(BookedInvoice& invoice, JsonView record, JsonView ledger) {
  std::map<std::string, Decimal, std::less<>> by_origin;
  for (const JsonView line : ledger["move."]["lines."].elements()) {
    by_origin[std::string(line["origin"].string_or_empty())] += -balance_of(line);
  }
  Decimal untaxed;
  auto next = invoice.lines.begin();
  for (const JsonView line : record["lines."].elements()) {
    if (line["type"].string() != "line") continue;
    const auto booked =
        by_origin.find(fmt::format("account.invoice.line,{}", line["id"].integer()));
    if (booked == by_origin.end() && !next->amount.is_zero()) break;
    next->company_amount = booked != by_origin.end() ? booked->second : Decimal();
    untaxed += *(next++)->company_amount;
  }
  Decimal total;
  for (const JsonView line : record["lines_to_pay."].elements()) total += balance_of(line);
  invoice.company_amount_total = total;
  // Where a module has merged the ledger's lines, the total gives the rate.
  invoice.company_amount_untaxed =
      next == invoice.lines.end() || total.is_zero()
          ? untaxed
          : divided(invoice.amount_untaxed, to_double(invoice.amount_total) / to_double(total), 6);
}

std::vector<BookedInvoice> invoices(const Search& erp, const BatchQuery& query) {
  Fields fields = invoice_fields();
  // A copy of the product's name would go stale.
  std::ranges::replace(fields, std::string_view("lines.product.name"), "lines.product.id");
  fields.push_back("reconciled");
  const JsonDocument found = find(erp, query, fields);
  const std::vector<JsonView> records = found.root().elements();
  std::vector<BookedInvoice> all;
  std::vector<Id> foreign;
  for (const JsonView record : records) {
    BookedInvoice& invoice = all.emplace_back(BookedInvoice::from(invoice_of(record, Date())));
    invoice.paid_date = date_of(record["reconciled"]);
    if (invoice.counts() && invoice.currency != erp.login.currency) foreign.push_back(invoice.id);
  }
  if (foreign.empty()) return all;
  const JsonDocument ledgers =
      erp.in("account.invoice")
          .all(every(clause("id", "in", foreign), clause("move", "!=", nullptr)),
               {"move.lines.origin", "move.lines.debit", "move.lines.credit"});
  for (const JsonView ledger : ledgers.root().elements()) {
    const auto invoice = std::ranges::find(all, ledger["id"].integer(), &BookedInvoice::id);
    if (invoice == all.end()) continue;
    add_company_amounts(*invoice, records[static_cast<size_t>(invoice - all.begin())], ledger);
  }
  return all;
}

OrderState state_of(std::string_view state) {
  if (state == "confirmed" || state == "processing" || state == "done")
    return OrderState::kConfirmed;
  return state == "cancelled" ? OrderState::kCancelled : OrderState::kDraft;
}

// A line's shipping date is that of its first stock move, done or planned.
void add_delivery(Order& order, JsonView record) {
  bool has_goods = false;
  bool any_done = false;
  std::optional<Date> last_done;
  std::optional<Date> first_planned;
  for (const JsonView line : record["lines."].elements()) {
    const std::string_view type = line["product."]["type"].string_or_empty();
    if (type.empty() || type == "service") continue;
    has_goods = true;
    const auto date = date_of(line["shipping_date"]);
    if (flag_of(line["move_done"])) {
      any_done = true;
      last_done = std::max(last_done, date);
    } else if (date) {
      first_planned = std::min(first_planned.value_or(*date), *date);
    }
  }
  const std::string_view shipment = record["shipment_state"].string();
  const bool is_done = record["state"].string() == "done";
  if (shipment == "sent") {
    order.delivery = Delivery::kDelivered;
    order.delivered_date = last_done;
  } else if (shipment != "none" ||
             (has_goods && !is_done && record["shipment_method"].string() != "manual")) {
    order.delivery = any_done ? Delivery::kPartial : Delivery::kPending;
    if (!order.promised_date) order.promised_date = first_planned;
  }
}

Order order_of(JsonView record) {
  Order order{{.id = record["id"].integer(),
               .number = text_of(record["number"]),
               .reference = text_of(record["reference"]),
               .partner_id = record["party."]["id"].integer(),
               .partner_name = text_of(record["party."]["name"]),
               .date = date_of(record["sale_date"]),
               .currency = std::string(record["currency."]["code"].string()),
               .amount_untaxed = decimal_of(record["untaxed_amount"]),
               .amount_tax = decimal_of(record["tax_amount"]),
               .amount_total = decimal_of(record["total_amount"])},
              state_of(record["state"].string())};
  order.promised_date = date_of(record["shipping_date"]);
  for (const JsonView line : record["lines."].elements()) {
    if (line["type"].string() == "line") order.lines.push_back({line_of(line)});
  }
  if (order.counts()) add_delivery(order, record);
  return order;
}

// At the rates of the sale's day, as Tryton's own sales reports do.
void convert(const Search& erp, std::vector<Order>& orders) {
  const std::string& own = erp.login.currency;
  std::set<std::string> currencies = {own};
  for (const Order& order : orders) {
    if (order.counts()) currencies.insert(order.currency);
  }
  if (currencies.size() == 1) return;
  const JsonDocument found =
      erp.in("currency.currency.rate")
          .all(every(clause("currency.code", "in", currencies)), {"currency.code", "date", "rate"});
  std::map<std::string_view, std::map<Date, double, std::greater<>>> rates;
  for (const JsonView rate : found.root().elements()) {
    rates[rate["currency."]["code"].string()][*date_of(rate["date"])] =
        to_double(decimal_of(rate["rate"]));
  }
  for (Order& order : orders) {
    if (!order.counts() || !order.date || order.currency == own) continue;
    const auto theirs = rates[order.currency].lower_bound(*order.date);
    const auto ours = rates[own].lower_bound(*order.date);
    if (theirs == rates[order.currency].end() || ours == rates[own].end()) {
      throw Error("Tryton has no rate for {} on {}, so the sale {} cannot be added up; enter one.",
                  ours == rates[own].end() ? own : order.currency, order.date->to_string(),
                  order.number.value_or(""));
    }
    order.convert(theirs->second / ours->second, erp.login.currency_digits);
  }
}

std::vector<Order> orders(const Search& erp, const BatchQuery& query) {
  const JsonDocument found = find(erp, query,
                                  {"number",
                                   "reference",
                                   "state",
                                   "party.name",
                                   "sale_date",
                                   "shipping_date",
                                   "shipment_state",
                                   "shipment_method",
                                   "currency.code",
                                   "untaxed_amount",
                                   "tax_amount",
                                   "total_amount",
                                   "lines.type",
                                   "lines.description",
                                   "lines.product.type",
                                   "lines.quantity",
                                   "lines.unit_price",
                                   "lines.amount",
                                   "lines.shipping_date",
                                   "lines.move_done"});
  std::vector<Order> all;
  for (const JsonView record : found.root().elements()) all.push_back(order_of(record));
  convert(erp, all);
  return all;
}

// A part payment is a ledger line of its own, and leaves the instalments whole. Here it pays the
// oldest first. What is left of each line, by id; the sum stays the ledger's.
std::map<Id, Decimal> net_of_payments(JsonView invoice) {
  std::map<Id, Decimal> open;
  const auto open_lines = [&](std::string_view field) {
    std::vector<Id> ids;
    for (const JsonView line : invoice[field].elements()) {
      if (!line["reconciliation"].is_null() || line["move_state"].string() != "posted") continue;
      ids.push_back(line["id"].integer());
      open[ids.back()] = balance_of(line);
    }
    return ids;
  };
  const auto size_of = [](const Decimal& amount) { return std::max(amount, -amount); };
  const std::vector<Id> instalments = open_lines("lines_to_pay.");  // Tryton sorts them by due date
  for (const Id payment : open_lines("payment_lines.")) {
    for (const Id instalment : instalments) {
      Decimal& owed = open[instalment];
      Decimal& paid = open[payment];
      if (owed.is_negative() == paid.is_negative()) continue;
      const Decimal used = size_of(paid) < size_of(owed) ? paid : -owed;
      owed += used;
      paid += -used;
    }
  }
  return open;
}

std::vector<Receivable> receivables(const Search& erp, const BatchQuery& query) {
  const JsonDocument found =
      find(erp, query, {"party", "move", "date", "maturity_date", "debit", "credit"});
  std::vector<Receivable> all;
  std::vector<Id> ids;
  std::vector<Id> moves;
  for (const JsonView line : found.root().elements()) {
    all.push_back({.id = line["id"].integer(),
                   .partner_id = id_of(line["party"]),
                   .date = date_of(line["date"]).value_or(Date()),
                   .due_date = date_of(line["maturity_date"]),
                   .company_amount = balance_of(line)});
    ids.push_back(all.back().id);
    moves.push_back(line["move"].integer());
  }
  if (all.empty()) return all;
  const JsonDocument invoices =
      erp.in("account.invoice")
          .all(every(clause("type", "=", "out"),
                     either(clause("move", "in", moves), clause("payment_lines", "in", ids))),
               {"lines_to_pay.reconciliation", "lines_to_pay.move_state", "lines_to_pay.debit",
                "lines_to_pay.credit", "payment_lines.reconciliation", "payment_lines.move_state",
                "payment_lines.debit", "payment_lines.credit"});
  for (const JsonView invoice : invoices.root().elements()) {
    for (const auto& [id, amount] : net_of_payments(invoice)) {
      const auto line = std::ranges::lower_bound(all, id, {}, &Receivable::id);
      if (line == all.end() || line->id != id) continue;
      line->invoice_id = invoice["id"].integer();
      line->company_amount = amount;
    }
  }
  return all;
}

}  // namespace

Batch read_batch(const Search& erp, const BatchQuery& query) {
  switch (query.collection) {
    case Collection::kPartners: return {.partners = partners(erp, query)};
    case Collection::kProducts: return {.products = products(erp, query)};
    case Collection::kInvoices: return {.invoices = invoices(erp, query)};
    case Collection::kOrders: return {.orders = orders(erp, query)};
    default: return {.receivables = receivables(erp, query)};
  }
}

}  // namespace erp_bridge::erp::tryton
