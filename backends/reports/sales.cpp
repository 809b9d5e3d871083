#include "backends/reports/sales.h"

#include <cmath>
#include <future>
#include <unordered_map>

#include "backends/common/text.h"

namespace erp_bridge::reports {
namespace {

constexpr std::string_view kNoGroup = "(none)";

struct Sales {
  Figures totals;
  std::vector<SalesRow> rows;
};

bool is_by_time(std::optional<Grouping> by) {
  return by == Grouping::kDay || by == Grouping::kMonth;
}

Sales read_sales(Books& books, std::optional<Grouping> by, Days days) {
  const sql::Result result = books.run(
      by ? "sales_in_groups" : "sales_in_all",
      {{"first", sql::Parameter::of(days.first)}, {"after", sql::Parameter::of(days.last + 1)}});
  if (by && size_of(result) == 0) return {read_sales(books, {}, days).totals};  // lines may lack
  Sales sales;
  sales.rows.reserve(size_of(result));
  for (size_t i = 0; i < size_of(result); ++i) {
    const Row row(result, i);
    if (i == 0) sales.totals = {books.money(row.number("all_revenue")), row.count("all_orders")};
    if (!by) return {sales.totals, {{sales.totals, "all"}}};
    SalesRow& group = sales.rows.emplace_back(
        SalesRow{{books.money(row.number("revenue")), row.count("orders")}});
    if (by == Grouping::kCustomer || by == Grouping::kProduct) group.id = row.key("item");
    group.group = row.text("label").value_or(
        group.id ? fmt::format("{} {}", name_of(*by), group.id->text) : std::string(kNoGroup));
  }
  return sales;
}

// The day or month that stands in this period where `group` does in the previous one.
std::optional<std::string> counterpart(const std::string& group, Grouping by,
                                       const Period& period) {
  const auto date = Date::parse(by == Grouping::kDay ? group : group + "-01");
  if (!date) throw Error("The mapped dates must start with YYYY-MM-DD; correct report_mapping.");
  const Date moved = by == Grouping::kDay
                         ? period.days.first + (*date - period.previous.first)
                         : start_of_month(month_number(period.days.first) + month_number(*date) -
                                          month_number(period.previous.first));
  if (moved > period.days.last) return std::nullopt;
  return moved.to_string().substr(0, group.size());
}

void set_previous(Figures& figures, const Figures& before) {
  figures.previous_revenue = before.revenue;
  figures.previous_orders = before.orders;
  figures.change_percent.reset();
  if (before.revenue <= Decimal()) return;
  figures.change_percent = erp::divided((figures.revenue - before.revenue) * Decimal(100),
                                        erp::to_double(before.revenue), 1);
}

// A group that sold before and no longer does is kept, with nothing sold.
void add_previous(Sales& sales, Sales before, const Books& books, std::optional<Grouping> by,
                  const Period& period) {
  set_previous(sales.totals, before.totals);
  const Figures nothing{books.money({})};
  const auto identity = [](const SalesRow& row) { return row.id ? row.id->text : row.group; };
  std::unordered_map<std::string, size_t> positions;
  for (size_t i = 0; i < sales.rows.size(); ++i) {
    set_previous(sales.rows[i], nothing);
    positions.emplace(identity(sales.rows[i]), i);
  }
  for (SalesRow& row : before.rows) {
    const auto group = by && is_by_time(by) ? counterpart(row.group, *by, period) : row.group;
    if (!group) continue;
    row.group = *group;
    const auto [position, is_new] = positions.emplace(identity(row), sales.rows.size());
    if (is_new) sales.rows.push_back({nothing, row.group, row.id});
    set_previous(sales.rows[position->second], row);
  }
}

void set_average(Figures& figures, int digits) {
  if (figures.orders == 0) return;
  figures.average_order_value =
      erp::divided(figures.revenue, static_cast<double>(figures.orders), digits);
}

std::string note_on_no_sales(Books& books, Basis basis) {
  const sql::Result result = books.run("first_and_last_sale");
  const Row row(result, 0);
  const auto first = row.date("first_date");
  const auto last = row.date("last_date");
  if (!first || !last) throw Error("No sale has a date; correct report_mapping.");
  return fmt::format("There are no {} in this period. The source's run from {} to {}.",
                     name_of(basis), first->to_string(), last->to_string());
}

// What is left of the total, beyond the half cent by which each row may be rounded.
Decimal ungrouped(const Sales& sales, int digits) {
  Decimal rest = sales.totals.revenue;
  for (const SalesRow& row : sales.rows) rest += -row.revenue;
  const double units = std::abs(erp::to_double(rest)) * std::pow(10, digits);
  return units > static_cast<double>(sales.rows.size()) ? rest : Decimal();
}

std::optional<std::string> note_on(const Sales& sales, const SalesSummary& summary, Books& books) {
  std::vector<std::string> notes;
  if (summary.invoiced_revenue > sales.totals.revenue) {
    notes.push_back(fmt::format(
        "These are confirmed orders, and leave out any sale that was invoiced without one. By the "
        "books, this period's revenue is higher: {} {}, which basis=invoices gives.",
        summary.invoiced_revenue->to_string(), summary.currency));
  }
  const std::string_view by = summary.group_by ? name_of(*summary.group_by) : "";
  if (sales.totals.orders == 0 && sales.totals.revenue.is_zero()) {
    notes.push_back(note_on_no_sales(books, summary.basis));
  } else if (sales.rows.size() == 1 && sales.rows[0].group == kNoGroup) {
    notes.push_back(fmt::format("The source records no {} for any of these sales.", by));
  }
  if (const Decimal rest = ungrouped(sales, books.digits()); !rest.is_zero()) {
    notes.push_back(fmt::format(
        "The lines do not add up to their documents: {} {} of the total is under no {}.",
        rest.to_string(), summary.currency, by));
  }
  return notes.empty() ? std::nullopt : std::optional(join(notes, " "));
}

}  // namespace

Report<SalesSummary, SalesRow> sales_summary(Books& books, const SalesQuery& query, Slice slice) {
  const Period period = parse_period(query.period, books.today());
  SalesSummary summary{books.heading(), period.days.first, period.days.last};
  summary.basis = books.choose(query.basis);
  summary.group_by = query.group_by;
  if (query.group_by) books.alias("groups", fmt::format("by_{}", name_of(*query.group_by)));
  // The two periods are read side by side, each through its own copy of the books.
  std::future<Sales> previous;
  if (query.compare) {
    previous = std::async(std::launch::async, [&, own = books]() mutable {
      return read_sales(own, query.group_by, period.previous);
    });
  }
  Sales sales = read_sales(books, query.group_by, period.days);
  if (!query.basis && summary.basis == Basis::kOrders) {
    if (auto invoices = books.by_invoices()) {
      summary.invoiced_revenue = read_sales(*invoices, {}, period.days).totals.revenue;
    }
  }
  summary.note = note_on(sales, summary, books);
  if (query.compare) {
    add_previous(sales, previous.get(), books, query.group_by, period);
    summary.previous_date_from = period.previous.first;
    summary.previous_date_to = period.previous.last;
  }
  summary.totals = sales.totals;
  set_average(summary.totals, books.digits());
  const bool by_time = is_by_time(query.group_by);
  std::ranges::stable_sort(sales.rows, [&](const SalesRow& a, const SalesRow& b) {
    return by_time ? a.group < b.group : a.revenue > b.revenue;
  });
  std::vector<SalesRow> rows = slice.of(sales.rows);
  for (SalesRow& row : rows) {
    row.currency = summary.currency;
    set_average(row, books.digits());
  }
  return {std::move(summary), std::ssize(sales.rows), std::move(rows)};
}

}  // namespace erp_bridge::reports
