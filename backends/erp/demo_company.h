#pragma once

#include <string>
#include <vector>

#include "backends/erp/model.h"

namespace erp_bridge::erp {

// The fixtures in demo_data/erp, in the order that Backend promises.
struct DemoCompany {
  static constexpr std::string_view kName = "Quillfeather Coffee Roasters";

  Date today;
  std::vector<Partner> partners;
  std::vector<Product> products;
  std::vector<Invoice> invoices;

  // The fixtures count days back from `today`.
  static DemoCompany load(Date today);
};

}  // namespace erp_bridge::erp
