#pragma once

// Odoo's records as ours. Each list names the fields that the function after it reads; those that
// a server lacks are left out of the request.

#include <span>
#include <string_view>
#include <vector>

#include "backends/common/json_reader.h"
#include "backends/erp/dialects/odoo_client.h"
#include "backends/erp/model.h"

namespace erp_bridge::erp::odoo {

using Fields = std::vector<std::string_view>;

Text text_of(JsonView value);
Text link_name(JsonView link);
std::optional<Id> link_id(JsonView link);
std::optional<Date> date_of(JsonView value);
Decimal number_of(JsonView value);
int digits_of(const std::string& currency, const OdooLogin& login);

// Of an invoice or an order, which name their `quantity` field differently.
InvoiceLine line_of(JsonView record, std::string_view quantity);

// The values of `move_type` for a kind.
std::vector<std::string_view> move_types(InvoiceKind kind);

Fields invoice_fields();
Fields line_fields();
// `lines` are the invoice's product lines and instalments.
Invoice invoice_of(JsonView record, std::span<const JsonView> lines, const OdooLogin& login,
                   Date today);

Fields partner_fields();
Partner partner_of(JsonView record);

Fields product_fields();
Product product_of(JsonView record, const OdooLogin& login);

}  // namespace erp_bridge::erp::odoo
