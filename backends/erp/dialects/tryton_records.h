#pragma once

// Tryton's records as ours. Each list names the fields that the function after it reads.

#include <string_view>
#include <vector>

#include "backends/common/json_reader.h"
#include "backends/erp/model.h"

namespace erp_bridge::erp::tryton {

using Fields = std::vector<std::string_view>;

Text text_of(JsonView value);
bool flag_of(JsonView value);
Decimal decimal_of(JsonView value);
std::optional<Date> date_of(JsonView value);

// Of an invoice or a sale.
InvoiceLine line_of(JsonView record);

Fields overdue_fields();
Decimal amount_overdue(JsonView record, Date today);

Fields invoice_fields();
Invoice invoice_of(JsonView record, Date today);

// The one that invoices go to; null if the party has none.
JsonView address_of(JsonView party);

Fields partner_fields();
Partner partner_of(JsonView record);

Fields product_fields();
Product product_of(JsonView record, const std::string& currency, int digits);

// How the origin of a credit note's move begins.
inline constexpr std::string_view kFromInvoice = "account.invoice,";

}  // namespace erp_bridge::erp::tryton
