#include "backends/erp/model.h"

#include "backends/common/text.h"

namespace erp_bridge::erp {

bool Invoice::shrink() {
  const size_t kept = lines.size() / 2;
  if (lines.empty()) return false;
  lines_omitted = lines_omitted.value_or(0) + static_cast<int64_t>(lines.size() - kept);
  lines.resize(kept);
  return true;
}

void Invoice::negate() {
  for (Decimal* amount : {&amount_untaxed, &amount_tax, &amount_total, &amount_due}) {
    *amount = -*amount;
  }
  if (amount_overdue) amount_overdue = -*amount_overdue;
  for (InvoiceLine& line : lines) {
    line.quantity = -line.quantity;
    line.amount = -line.amount;
  }
}

void Invoice::finish(int digits) {
  if (state != InvoiceState::kPosted) amount_due = Decimal();
  for (Decimal* amount : {&amount_untaxed, &amount_tax, &amount_total, &amount_due}) {
    *amount = amount->rounded(digits);
  }
  amount_overdue = amount_overdue.value_or(Decimal()).rounded(digits);
  if (amount_overdue->is_zero() || amount_due.is_zero()) amount_overdue.reset();
  for (InvoiceLine& line : lines) {
    line.quantity = line.quantity.without_trailing_zeros();
    line.unit_price = as_unit_price(line.unit_price, digits);
    line.amount = line.amount.rounded(digits);
  }
}

Decimal as_unit_price(const Decimal& price, int digits) {
  const Decimal rounded = price.rounded(digits);
  return rounded == price ? rounded : price.without_trailing_zeros();
}

Text text_or_none(std::string_view text) {
  text = trim(text);
  return text.empty() ? Text() : Text(text);
}

}  // namespace erp_bridge::erp
