#include "backends/reports/overdue.h"

#include "backends/common/text.h"

namespace erp_bridge::reports {
namespace {

// The row has what is older than each limit, so the buckets always add up to the total.
Debtor owed_in(const Row& row, const Books& books) {
  const auto sum = [&](std::string_view column) { return books.money(row.number(column)); };
  const Decimal total = sum("total");
  const Decimal overdue = sum("overdue");
  const Decimal over_30 = sum("over_30");
  const Decimal over_60 = sum("over_60");
  const Decimal over_90 = sum("over_90");
  Debtor debtor{
      {total - overdue, overdue - over_30, over_30 - over_60, over_60 - over_90, over_90}};
  debtor.total = total;
  debtor.overdue = overdue;
  return debtor;
}

std::vector<Debtor> debtors_in(Slice slice, Books& books, sql::NamedParameters parameters) {
  parameters["rows"] = {sql::Parameter::Type::kInteger, std::to_string(slice.limit)};
  parameters["skipped"] = {sql::Parameter::Type::kInteger, std::to_string(slice.offset)};
  const sql::Result result = books.run("debtors", parameters);
  std::vector<Debtor> debtors;
  for (size_t i = 0; i < size_of(result); ++i) {
    const Row row(result, i);
    Debtor& debtor = debtors.emplace_back(owed_in(row, books));
    debtor.partner_id = row.key("id");
    debtor.name = row.text("name");
  }
  return debtors;
}

// A contact never owes anything, which would pass for its company owing nothing.
Debtor customer_without_debt(const Key& key, Books& books, Debtor nothing) {
  const sql::Result found = books.run("named_customer", {{"customer", books.parameter(key)}});
  if (size_of(found) == 0) {
    throw Refusal("There is no customer with the id {}; find_customer gives it.",
                  excerpt(key.text));
  }
  const Row row(found, 0);
  if (const auto company = row.key("parent_id")) {
    throw Refusal("The id {} is that of a contact; ask for its company, which has the id {}.",
                  excerpt(key.text), excerpt(company->text));
  }
  nothing.partner_id = row.key("id");
  nothing.name = row.text("name");
  return nothing;
}

void add_days_late(std::vector<Debtor>& debtors, Books& books) {
  if (!books.has("paid_invoices")) return;
  for (Debtor& debtor : debtors) {
    if (!debtor.partner_id) continue;
    const sql::Result result =
        books.run("days_late", {{"customer", books.parameter(*debtor.partner_id)}});
    if (const auto days = Row(result, 0).number("average"))
      debtor.average_days_late = days->rounded(1);
  }
}

}  // namespace

Report<LateOrdersSummary, LateOrder> late_orders(Books& books, Slice slice) {
  const sql::NamedParameters today = {{"today", sql::Parameter::of(books.today())}};
  const sql::Result result = books.run("late_orders", today);
  if (size_of(result) == 0 && books.has("orders")) books.choose(Basis::kOrders);
  Report<LateOrdersSummary, LateOrder> report{{books.heading(), books.money({})},
                                              std::ssize(result.row_ends)};
  if (report.total > 0)
    report.summary.total_amount = books.money(Row(result, 0).number("all_amounts"));
  if (const int64_t undated = Row(books.run("unpromised_orders"), 0).count("orders")) {
    report.summary.note = fmt::format(
        "Undelivered orders with no promised date, which may be late too: {}.", undated);
  } else if (report.total == 0 && !books.follows_deliveries()) {
    report.summary.note =
        "The ERP follows the delivery of no order, as with services or manual shipping, so it "
        "cannot show which are late.";
  }
  for (size_t i = slice.begin(size_of(result)); i < slice.end(size_of(result)); ++i) {
    const Row row(result, i);
    const Date promised = row.date("promised_date").value();
    report.rows.push_back({row.key("id").value(), row.text("number"), row.key("customer_id"),
                           row.text("name"), row.date("date"), promised, books.today() - promised,
                           books.money(row.number("amount"))});
  }
  return report;
}

Report<AgingSummary, Debtor> receivables_aging(Books& books, const std::optional<Key>& customer,
                                               Slice slice) {
  sql::NamedParameters parameters;
  for (const int days : {0, 30, 60, 90}) {
    parameters[fmt::format("ago_{}", days)] = sql::Parameter::of(books.today() - days);
  }
  if (customer) parameters["customer"] = books.parameter(*customer);
  books.alias("owed", customer ? "owed_by_one" : "receivables");
  const sql::Result in_all = books.run("owed_in_all", parameters);
  const Debtor all = owed_in(Row(in_all, 0), books);
  Report<AgingSummary, Debtor> report{
      {books.heading(), books.today(), all.total, all.overdue, Buckets(all)},
      Row(in_all, 0).count("debtors")};
  if (customer && report.total == 0) {
    report.total = 1;
    report.rows = slice.of(std::vector{customer_without_debt(*customer, books, all)});
  } else {
    report.rows = debtors_in(slice, books, parameters);
  }
  add_days_late(report.rows, books);
  return report;
}

}  // namespace erp_bridge::reports
