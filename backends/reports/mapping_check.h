#pragma once

// SQL takes a date or an amount in the wrong form without a word, and gives a wrong total. So the
// first rows of a mapped relation are looked at before a report reads it.

#include <set>

#include "backends/reports/mapping.h"
#include "backends/reports/rows.h"

namespace erp_bridge::reports {

// Those of its columns that `check_sample` needs.
std::vector<std::string_view> checked_columns(const Relation& relation);

// Throws Error for a value that would make a figure wrong. Returns the date columns whose values
// are moments with a time zone.
std::set<std::string> check_sample(std::string_view relation, const sql::Result& sample);

Error repeated_id(std::string_view relation);

}  // namespace erp_bridge::reports
