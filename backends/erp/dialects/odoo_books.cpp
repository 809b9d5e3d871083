// Odoo's records as the mirror's.

#include "backends/erp/dialects/odoo_books.h"

#include "backends/erp/time_zone.h"

namespace erp_bridge::erp::odoo {
namespace {

Fields plus(Fields fields, const Fields& more) {
  fields.insert(fields.end(), more.begin(), more.end());
  return fields;
}

// The day of each instalment's last payment or credit, by ledger line.
std::map<Id, Date> last_matches(const Search& erp, const std::vector<JsonView>& lines) {
  Json ids = Json::array();
  for (const JsonView line : lines) {
    if (line["display_type"].string() == "payment_term") ids.push_back(line["id"].integer());
  }
  const JsonDocument matches = erp.in("account.partial.reconcile")
                                   .read(Domain()
                                             .either()
                                             .where("debit_move_id", "in", ids)
                                             .where("credit_move_id", "in", ids),
                                         {"debit_move_id", "credit_move_id", "max_date"});
  std::map<Id, Date> days;
  for (const JsonView match : matches.root().elements()) {
    for (const std::string_view side : {"debit_move_id", "credit_move_id"}) {
      Date& day = days[match[side].at(0).integer()];
      day = std::max(day, date_of(match["max_date"]).value_or(day));
    }
  }
  return days;
}

std::vector<BookedInvoice> invoices(const Search& erp, const BatchQuery& query) {
  const JsonDocument found =
      find(erp, query, plus(invoice_fields(), {"amount_untaxed_signed", "amount_total_signed"}));
  const std::vector<JsonView> records = found.root().elements();
  if (records.empty()) return {};
  const JsonDocument lines =
      erp.in("account.move.line")
          .read(Domain()
                    .where("move_id", "in", ids_of(records))
                    .where("display_type", "in", Json::array({"product", "payment_term"})),
                plus(line_fields(), {"balance"}), {{"order", "sequence, id"}});
  const std::map<Id, Date> matched = last_matches(erp, lines.root().elements());
  auto by_invoice = grouped(lines, "move_id");
  std::vector<BookedInvoice> all;
  for (const JsonView record : records) {
    const std::vector<JsonView>& own = by_invoice[record["id"].integer()];
    BookedInvoice& invoice =
        all.emplace_back(BookedInvoice::from(invoice_of(record, own, erp.login, Date())));
    invoice.company_amount_untaxed = record["amount_untaxed_signed"].decimal();
    invoice.company_amount_total = record["amount_total_signed"].decimal();
    auto next = invoice.lines.begin();
    for (const JsonView line : own) {
      if (line["display_type"].string() == "product") {
        (next++)->company_amount = -line["balance"].decimal();
      } else if (const auto day = matched.find(line["id"].integer()); day != matched.end()) {
        invoice.paid_date = std::max(invoice.paid_date, std::optional(day->second));
      }
    }
  }
  return all;
}

OrderState state_of(std::string_view state) {
  if (state == "sale" || state == "done") return OrderState::kConfirmed;
  return state == "cancel" ? OrderState::kCancelled : OrderState::kDraft;
}

std::optional<Delivery> delivery_of(std::string_view status) {
  if (status.empty()) return std::nullopt;
  if (status == "full") return Delivery::kDelivered;
  return status == "partial" ? Delivery::kPartial : Delivery::kPending;
}

Order order_of(JsonView record, const OdooLogin& login, const std::string& zone) {
  const auto day_of = [&](std::string_view field) {
    const auto moment = parse_moment(record[field].string_or_empty());
    return moment ? std::optional(day_in(zone, *moment)) : std::nullopt;
  };
  const std::string currency(record["currency_id"].at(1).string());
  const int digits = digits_of(currency, login);
  Order order{{.id = record["id"].integer(),
               .number = text_of(record["name"]),
               .reference = text_of(record["client_order_ref"]),
               .partner_id = link_id(record["partner_id"]),
               .date = day_of("date_order"),
               .currency = currency,
               .amount_untaxed = record["amount_untaxed"].decimal().rounded(digits),
               .amount_tax = record["amount_tax"].decimal().rounded(digits),
               .amount_total = record["amount_total"].decimal().rounded(digits)},
              state_of(record["state"].string()),
              delivery_of(record["delivery_status"].string_or_empty()),
              day_of("commitment_date"),
              day_of("effective_date")};
  if (!order.promised_date && order.delivery) order.promised_date = day_of("expected_date");
  if (order.counts() && currency != login.currency) {
    order.convert(to_double(record["currency_rate"].decimal()), digits_of(login.currency, login));
  }
  return order;
}

std::vector<Order> orders(const Search& erp, const BatchQuery& query) {
  const JsonDocument found =
      find(erp, query,
           {"name", "client_order_ref", "state", "partner_id", "date_order", "commitment_date",
            "expected_date", "effective_date", "delivery_status", "currency_id", "currency_rate",
            "amount_untaxed", "amount_tax", "amount_total"});
  const std::vector<JsonView> records = found.root().elements();
  if (records.empty()) return {};
  const JsonDocument lines =
      erp.in("sale.order.line")
          .read(Domain().where("order_id", "in", ids_of(records)).where("display_type", "=", false),
                {"order_id", "name", "product_id", "product_uom_qty", "price_unit", "discount",
                 "price_subtotal"},
                {{"order", "sequence, id"}});
  auto by_order = grouped(lines, "order_id");

  // An order may name a contact, and has no field for the company.
  Json named = Json::array();
  for (const auto& group : grouped(found, "partner_id")) named.push_back(group.first);
  const JsonDocument partners =
      erp.in("res.partner").read(Domain().where("id", "in", named), {"commercial_partner_id"});
  std::map<Id, JsonView> customers;
  for (const JsonView partner : partners.root().elements()) {
    customers[partner["id"].integer()] = partner["commercial_partner_id"];
  }

  std::vector<Order> all;
  for (const JsonView record : records) {
    Order& order = all.emplace_back(order_of(record, erp.login, query.time_zone.value_or("")));
    if (const JsonView customer = customers[*order.partner_id]; customer.is_array()) {
      order.partner_id = link_id(customer);
      order.partner_name = link_name(customer);
    }
    for (const JsonView line : by_order[order.id]) {
      order.lines.push_back({line_of(line, "product_uom_qty")});
      Decimal& amount = order.lines.back().amount;
      amount = amount.rounded(digits_of(order.currency, erp.login));
    }
  }
  return all;
}

Receivable receivable_of(JsonView record) {
  const auto date = date_of(record["date"]);
  if (!date) throw record["date"].mismatch("a date");
  const bool of_invoice = record["move_type"].string_or_empty().starts_with("out_");
  return {.id = record["id"].integer(),
          .partner_id = link_id(record["partner_id"]),
          .invoice_id = of_invoice ? link_id(record["move_id"]) : std::nullopt,
          .date = *date,
          .due_date = date_of(record["date_maturity"]),
          .company_amount = record["amount_residual"].decimal()};
}

}  // namespace

Batch read_batch(const Search& erp, const BatchQuery& query) {
  const auto converted = [&](const Fields& fields, auto&& convert) {
    const JsonDocument found = find(erp, query, fields);
    std::vector<decltype(convert(JsonView()))> all;
    for (const JsonView record : found.root().elements()) all.push_back(convert(record));
    return all;
  };
  switch (query.collection) {
    case Collection::kPartners: return {.partners = converted(partner_fields(), partner_of)};
    case Collection::kProducts:
      return {.products = converted(product_fields(), [&](JsonView record) {
                return product_of(record, erp.login);
              })};
    case Collection::kInvoices: return {.invoices = invoices(erp, query)};
    case Collection::kOrders: return {.orders = orders(erp, query)};
    default:
      return {.receivables = converted({"partner_id", "move_id", "move_type", "date",
                                        "date_maturity", "amount_residual"},
                                       receivable_of)};
  }
}

}  // namespace erp_bridge::erp::odoo
