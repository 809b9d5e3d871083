#pragma once

#include <optional>

#include "backends/erp/mirror/mirror.h"
#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// The two share one login. Making them contacts nothing and opens nothing.
struct ErpSource {
  std::shared_ptr<erp::Backend> backend;  // behind the read-only allowlist
  std::shared_ptr<erp::Mirror> mirror;
};

// Empty if no ERP is configured.
std::optional<ErpSource> erp_source(const Settings& settings);

// list_invoices, get_partner and search_products. Empty if no ERP is configured.
std::optional<Family> erp_family(const Settings& settings, const std::optional<ErpSource>& source);

}  // namespace erp_bridge
