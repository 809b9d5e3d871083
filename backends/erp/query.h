#pragma once

// What a backend is asked. The fields are also the tools' arguments and the generic dialect's
// params.

#include "backends/erp/model.h"

namespace erp_bridge::erp {

struct Paging {
  int64_t limit = 50;
  int64_t offset = 0;

  static void fields(auto&& field) {
    field("limit", &Paging::limit, "Most rows to return.",
          {.min = 1, .max = 200, .defaulted = true});
    field("offset", &Paging::offset, "Rows to skip: the previous page's next_offset.",
          {.min = 0, .max = 1'000'000'000, .defaulted = true});
  }
};

// The ERPs keep ids in 32 bits, and fail on a larger number.
inline constexpr Rules kIdRules{.min = 1, .max = INT32_MAX};

struct InvoiceQuery : Paging {
  std::optional<Id> partner_id;
  std::optional<InvoiceState> state;
  std::optional<InvoiceKind> kind;
  std::optional<Date> date_from;
  std::optional<Date> date_to;
  bool overdue = false;

  static void fields(auto&& field) {
    field("partner_id", &InvoiceQuery::partner_id,
          "Only this customer or supplier, its contacts included.", kIdRules);
    field("state", &InvoiceQuery::state,
          "posted is issued and not fully settled; paid is settled by payment or credit note.");
    field("kind", &InvoiceQuery::kind,
          "Default: invoice and credit_note, the sales side. bill and bill_credit are from "
          "suppliers.");
    field("date_from", &InvoiceQuery::date_from, "Earliest invoice date, YYYY-MM-DD, inclusive.");
    field("date_to", &InvoiceQuery::date_to, "Latest invoice date, YYYY-MM-DD, inclusive.");
    field("overdue", &InvoiceQuery::overdue,
          "If true, only those with an unpaid amount past its due date. False does not filter.",
          {.defaulted = true});
    Paging::fields(field);
  }

  bool matches(const Invoice& invoice) const;
};

struct PartnerQuery {
  Id partner_id = 0;

  static void fields(auto&& field) {
    field("partner_id", &PartnerQuery::partner_id, "The partner's id, as on an invoice.", kIdRules);
  }
};

// The texts are literal: no character is a wildcard.
struct ProductQuery : Paging {
  Text query;
  Text category;

  static void fields(auto&& field) {
    field("query", &ProductQuery::query, "Part of a name or SKU.", {.max = 200});
    field("category", &ProductQuery::category, "A category's name, or part of it.", {.max = 200});
    Paging::fields(field);
  }
};

// The rows of one page, and how many match in all.
template <class Row>
struct Slice {
  std::vector<Row> rows;
  int64_t total = 0;
};

// The total, if the page itself shows it: a page that is not full is the last.
std::optional<int64_t> total_shown_by(const Paging& paging, size_t rows);

}  // namespace erp_bridge::erp
