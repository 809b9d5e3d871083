#pragma once

// Choosing among a server's databases and a login's companies.

#include <string>
#include <vector>

#include "backends/common/json_reader.h"
#include "backends/erp/model.h"

namespace erp_bridge::erp {

// `listed` is the server's list of databases, if it gave one. Throws Error unless it holds one.
std::string only_database(JsonView listed);

struct Company {
  Id id = 0;
  std::string name;
};

// `wanted` is BACKEND_COMPANY: an id, a name, or empty for the login's `own`. Throws Error unless
// that is exactly one of `companies`.
Company choose_company(const std::vector<Company>& companies, const std::string& wanted, Id own);

}  // namespace erp_bridge::erp
