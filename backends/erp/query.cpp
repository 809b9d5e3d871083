#include "backends/erp/query.h"

namespace erp_bridge::erp {

bool InvoiceQuery::matches(const Invoice& invoice) const {
  const bool under_partner = !partner_id || invoice.partner_id == partner_id;
  const bool in_period = (!date_from || (invoice.date && *invoice.date >= *date_from)) &&
                         (!date_to || (invoice.date && *invoice.date <= *date_to));
  return under_partner && in_period && (!state || invoice.state == *state) &&
         (kind ? invoice.kind == *kind : is_sale(invoice.kind)) &&
         (!overdue || invoice.amount_overdue);
}

std::optional<int64_t> total_shown_by(const Paging& paging, size_t rows) {
  const auto count = static_cast<int64_t>(rows);
  const bool past_the_end = count == 0 && paging.offset > 0;
  if (count >= paging.limit || past_the_end) return std::nullopt;
  return paging.offset + count;
}

}  // namespace erp_bridge::erp
