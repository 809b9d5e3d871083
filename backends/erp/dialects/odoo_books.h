#pragma once

// Backend's methods for the mirror, in Odoo's terms. The model of `erp` does not matter.

#include "backends/erp/books.h"
#include "backends/erp/dialects/odoo_search.h"

namespace erp_bridge::erp::odoo {

Survey survey(const Search& erp, const SurveyQuery& query);
Batch read_batch(const Search& erp, const BatchQuery& query);
std::vector<Id> list_ids(const Search& erp, const BatchQuery& query);

// A query's records, with these fields.
JsonDocument find(const Search& erp, const BatchQuery& query, const Fields& fields);

}  // namespace erp_bridge::erp::odoo
