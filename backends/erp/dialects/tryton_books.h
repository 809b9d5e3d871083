#pragma once

// Backend's methods for the mirror, in Tryton's terms. The model of `erp` does not matter.

#include "backends/erp/books.h"
#include "backends/erp/dialects/tryton_search.h"

namespace erp_bridge::erp::tryton {

Survey survey(const Search& plain, const SurveyQuery& query);
Batch read_batch(const Search& erp, const BatchQuery& query);
std::vector<Id> list_ids(const Search& erp, const BatchQuery& query);

// A query's records, with these fields.
JsonDocument find(const Search& erp, const BatchQuery& query, const Fields& fields);

}  // namespace erp_bridge::erp::tryton
