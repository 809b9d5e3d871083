#pragma once

// Deliveries and payments that are past their date.

#include "backends/reports/sales.h"

namespace erp_bridge::reports {

struct LateOrder {
  Key id;
  std::optional<std::string> number;
  std::optional<Key> partner_id;
  std::optional<std::string> partner_name;
  std::optional<Date> date;
  Date promised_date;
  int64_t days_late = 0;
  Decimal amount;

  static void fields(auto&& field) {
    field("id", &LateOrder::id, "");
    field("number", &LateOrder::number, "");
    field("partner_id", &LateOrder::partner_id, "");
    field("partner_name", &LateOrder::partner_name, "");
    field("date", &LateOrder::date, "");
    field("promised_date", &LateOrder::promised_date, "");
    field("days_late", &LateOrder::days_late, "");
    field("amount", &LateOrder::amount, "Of the whole order, net of tax.");
  }
};

struct LateOrdersSummary : Heading {
  Decimal total_amount;
  std::optional<std::string> note;

  static void fields(auto&& field) {
    field("total_amount", &LateOrdersSummary::total_amount, "On all pages together.");
    Heading::fields(field);
    field("note", &LateOrdersSummary::note, "");
  }
};

// The most overdue first.
Report<LateOrdersSummary, LateOrder> late_orders(Books& books, Slice slice);

struct Buckets {
  Decimal not_due;
  Decimal days_1_30;
  Decimal days_31_60;
  Decimal days_61_90;
  Decimal days_over_90;

  static void fields(auto&& field) {
    field("not_due", &Buckets::not_due, "Due today or later.");
    field("days_1_30", &Buckets::days_1_30, "");
    field("days_31_60", &Buckets::days_31_60, "");
    field("days_61_90", &Buckets::days_61_90, "");
    field("days_over_90", &Buckets::days_over_90, "");
  }
};

struct Debtor : Buckets {
  std::optional<Key> partner_id;
  std::optional<std::string> name;
  Decimal total;
  Decimal overdue;
  std::optional<Decimal> average_days_late;

  static void fields(auto&& field) {
    field("partner_id", &Debtor::partner_id, "");
    field("name", &Debtor::name, "");
    field("total", &Debtor::total, "");
    field("overdue", &Debtor::overdue, "");
    Buckets::fields(field);
    field("average_days_late", &Debtor::average_days_late,
          "From due date to payment, over the invoices that it has paid; early ones count as 0.");
  }
};

struct AgingSummary : Heading {
  Date date;
  Decimal total;
  Decimal overdue;
  Buckets buckets;

  static void fields(auto&& field) {
    field("date", &AgingSummary::date, "The day to which ages are counted.");
    field("total", &AgingSummary::total, "Owed, with tax, less unmatched credits. Of all pages.");
    field("overdue", &AgingSummary::overdue, "");
    field("buckets", &AgingSummary::buckets, "By days past the due date.");
    Heading::fields(field);
  }
};

// The largest overdue amount first. A customer that is asked for is listed even if it owes nothing.
Report<AgingSummary, Debtor> receivables_aging(Books& books, const std::optional<Key>& customer,
                                               Slice slice);

}  // namespace erp_bridge::reports
