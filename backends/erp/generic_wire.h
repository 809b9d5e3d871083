#pragma once

// The results of the generic dialect's list methods, for its client and its server.

#include "backends/erp/model.h"

namespace erp_bridge::erp {

struct InvoicesResult {
  int64_t total = 0;
  std::vector<Invoice> rows;

  static void fields(auto&& field) {
    field("total", &InvoicesResult::total, "", {.min = 0});
    field("invoices", &InvoicesResult::rows, "");
  }
};

struct ProductsResult {
  int64_t total = 0;
  std::vector<Product> rows;

  static void fields(auto&& field) {
    field("total", &ProductsResult::total, "", {.min = 0});
    field("products", &ProductsResult::rows, "");
  }
};

}  // namespace erp_bridge::erp
