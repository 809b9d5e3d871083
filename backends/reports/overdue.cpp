#include "backends/reports/overdue.h"

#include "backends/common/text.h"

namespace erp_bridge::reports {
namespace {

void for_each_bucket(auto&& work) {
  Buckets::fields([&](std::string_view name, Decimal Buckets::* bucket, std::string_view) {
    work(name, bucket);
  });
}

Debtor debtor_in(const Row& row, const Books& books) {
  row.date("oldest");  // dates in another form would have fallen into the wrong buckets
  Debtor debtor{{}, row.key("id"), row.text("name")};
  for_each_bucket([&](std::string_view name, auto bucket) {
    debtor.*bucket = books.money(row.number(name));
    debtor.total += debtor.*bucket;
  });
  debtor.overdue = debtor.total - debtor.not_due;
  return debtor;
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
  const sql::Result result = books.run(customer ? "one_debtor" : "debtors", parameters);
  if (customer && size_of(result) == 0) {
    throw Refusal("There is no customer with the id {}; find_customer gives it.",
                  excerpt(customer->text));
  }
  const Decimal zero = books.money({});
  AgingSummary summary{books.heading(), books.today(), zero, zero, {zero, zero, zero, zero, zero}};
  std::vector<Debtor> debtors;
  for (size_t i = 0; i < size_of(result); ++i) {
    const Debtor& debtor = debtors.emplace_back(debtor_in(Row(result, i), books));
    summary.total += debtor.total;
    summary.overdue += debtor.overdue;
    for_each_bucket([&](auto, auto bucket) { summary.buckets.*bucket += debtor.*bucket; });
  }
  std::ranges::stable_sort(debtors, std::greater(),
                           [](const Debtor& each) { return std::tie(each.overdue, each.total); });
  const int64_t total = std::ssize(debtors);
  const size_t first = slice.begin(debtors.size());
  debtors.resize(slice.end(debtors.size()));
  debtors.erase(debtors.begin(), debtors.begin() + static_cast<ptrdiff_t>(first));
  add_days_late(debtors, books);
  return {std::move(summary), total, std::move(debtors)};
}

}  // namespace erp_bridge::reports
