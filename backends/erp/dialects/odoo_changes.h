#pragma once

#include "backends/erp/changes.h"
#include "backends/erp/dialects/odoo_search.h"

// A plan's values are those for Odoo's `create` or `write`. Making one only reads.
namespace erp_bridge::erp::odoo {

InvoicePlan plan_invoice(const Search& search, const NewInvoice& wanted);
PartnerPlan plan_partner(const Search& search, const PartnerChange& change);

}  // namespace erp_bridge::erp::odoo
