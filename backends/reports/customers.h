#pragma once

#include "backends/reports/sales.h"

namespace erp_bridge::reports {

inline constexpr std::string_view kCustomerBasisHelp =
    "Count confirmed orders, or invoices net of credit notes. Default: for each customer, "
    "whichever come to more.";

struct Customer {
  Key id;
  std::optional<std::string> name;
  std::optional<std::string> city;
  std::optional<std::string> country;
  Decimal lifetime_revenue;
  int64_t orders = 0;
  std::optional<Date> last_order;
  std::optional<int64_t> days_since_last_order;
  std::optional<Basis> basis;

  static void fields(auto&& field) {
    field("id", &Customer::id, "");
    field("name", &Customer::name, "");
    field("city", &Customer::city, "");
    field("country", &Customer::country, "");
    field("lifetime_revenue", &Customer::lifetime_revenue, "Net of tax.");
    field("orders", &Customer::orders, "");
    field("last_order", &Customer::last_order, "Left out if there was none.");
    field("days_since_last_order", &Customer::days_since_last_order, "");
    field("basis", &Customer::basis, "Given where it is not the report's.");
  }
};

struct CustomersSummary : Heading {
  Basis basis = Basis::kOrders;

  static void fields(auto&& field) {
    field("basis", &CustomersSummary::basis, "What counts as an order.");
    Heading::fields(field);
  }
};

using Customers = Report<CustomersSummary, Customer>;

// The best match first.
Customers find_customers(Books& books, std::string_view typed, std::optional<Basis> basis,
                         Slice slice);

// Those who have bought, but not for `days` or more. The most valuable first.
Customers inactive_customers(Books& books, int days, std::optional<Basis> basis, Slice slice);

}  // namespace erp_bridge::reports
