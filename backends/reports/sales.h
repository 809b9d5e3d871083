#pragma once

#include "backends/reports/books.h"
#include "backends/reports/period.h"

namespace erp_bridge::reports {

enum class Grouping { kRegion, kCategory, kCustomer, kSegment, kProduct, kDay, kMonth };
constexpr auto enum_names(Grouping /*tag*/) {
  return names("region", "category", "customer", "segment", "product", "day", "month");
}

struct SalesQuery {
  std::string period;
  std::optional<Grouping> group_by;
  std::optional<Basis> basis;
  bool compare = false;

  static void fields(auto&& field) {
    field("period", &SalesQuery::period, kPeriodForms, {.max = 100});
    field("group_by", &SalesQuery::group_by, "Leave it out for the total alone.");
    field("basis", &SalesQuery::basis,
          "Confirmed orders, or invoices net of credit notes, which match the books. Default: "
          "orders, if there are any.");
    field("compare", &SalesQuery::compare, "Also give the previous period.", {.defaulted = true});
  }
};

struct Figures {
  Decimal revenue;
  int64_t orders = 0;
  std::optional<Decimal> average_order_value;
  std::optional<Decimal> previous_revenue;
  std::optional<int64_t> previous_orders;
  std::optional<Decimal> change_percent;

  static void fields(auto&& field) {
    field("revenue", &Figures::revenue, "Net of tax and discounts.");
    field("orders", &Figures::orders, "Orders, or invoices without the credit notes.");
    field("average_order_value", &Figures::average_order_value, "");
    field("previous_revenue", &Figures::previous_revenue, "");
    field("previous_orders", &Figures::previous_orders, "");
    field("change_percent", &Figures::change_percent, "Of revenue, if there was any before.");
  }
};

struct SalesRow : Figures {
  std::string group;
  std::optional<Key> id;
  std::string currency;

  static void fields(auto&& field) {
    field("group", &SalesRow::group, "");
    field("id", &SalesRow::id, "Of the customer or product.");
    field("currency", &SalesRow::currency, "");
    Figures::fields(field);
  }
};

struct SalesSummary : Heading {
  Date date_from;
  Date date_to;
  std::optional<Date> previous_date_from;
  std::optional<Date> previous_date_to;
  Basis basis = Basis::kOrders;
  std::optional<Grouping> group_by;
  Figures totals;
  std::optional<Decimal> invoiced_revenue;
  std::optional<std::string> note;

  static void fields(auto&& field) {
    using S = SalesSummary;
    field("date_from", &S::date_from, "");
    field("date_to", &S::date_to, "Included.");
    field("previous_date_from", &S::previous_date_from, "");
    field("previous_date_to", &S::previous_date_to, "");
    field("basis", &S::basis, "");
    field("group_by", &S::group_by, "");
    Heading::fields(field);
    field("totals", &S::totals, "Of all groups, on all pages.");
    field("invoiced_revenue", &S::invoiced_revenue,
          "The period's revenue as in the books, when orders were taken by default.");
    field("note", &S::note, "Pass it on with the figures.");
  }
};

// A report's heading and totals, and the slice of its rows that was asked for.
template <class Summary, class Item>
struct Report {
  Summary summary;
  int64_t total = 0;
  std::vector<Item> rows;
};

// Days and months come in order, and other groups by revenue.
Report<SalesSummary, SalesRow> sales_summary(Books& books, const SalesQuery& query, Slice slice);

}  // namespace erp_bridge::reports
