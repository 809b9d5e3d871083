#pragma once

// How protection passes between columns that hold the same values, or values made from them.

#include "backends/sql/exposure.h"

namespace erp_bridge::sql {

// Going by the column alone.
privacy::Decision decision_on(const Table& table, const Column& column, const Access& access);

// Returns whether that changed anything.
bool inherit(ExposedColumn& column, const ExposedColumn& origin, bool is_computed);

void follow_descendants(Exposure& exposure, const Access& access);
void follow_parent(Exposure& exposure, const Exposure& parent, const Access& access);
void follow_keys(Exposure& exposure, Exposer& exposer);
void follow_formulas(Exposure& exposure, Dialect dialect);
void follow_partitioning(Exposure& exposure, Dialect dialect);

}  // namespace erp_bridge::sql
