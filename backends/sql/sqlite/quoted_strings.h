#pragma once

#include "backends/sql/exposure.h"

namespace erp_bridge::sql::lite {

// SQLite takes a double-quoted word that names no column for a string, so that sum("Totl") is
// quietly 0. This says whether a string is plainly meant by the one at `index`.
bool is_meant_as_string(Tokens tokens, size_t index, const Exposer& exposer);

}  // namespace erp_bridge::sql::lite
