#pragma once

#include <vector>

#include "backends/erp/query.h"
#include "backends/privacy/policy.h"

namespace erp_bridge::erp {

// Each leaves in the record only what the policy shows. To the policy, records are rows of the
// tables erp_partners, erp_products, erp_invoices and erp_invoice_lines.
void protect(Partner& partner, const privacy::Policy& policy);
void protect(Product& product, const privacy::Policy& policy);
void protect(Invoice& invoice, const privacy::Policy& policy);

// The partner's field of that name, as the policy knows it.
privacy::Column column_of(const Partner& partner, std::string_view field);

// The column to ask the policy about for one of the erp_ tables'. That is the column itself, except
// that a document's partner_name follows erp_partners.name unless it has a rule of its own.
privacy::Column deciding_column(const privacy::Column& column, const privacy::Policy& policy);

// Throws Refusal if the query would search a field that the policy protects.
void check_searchable(const ProductQuery& query, const privacy::Policy& policy);

// Every text field that the policy is asked about.
std::vector<privacy::Column> text_columns();

}  // namespace erp_bridge::erp
