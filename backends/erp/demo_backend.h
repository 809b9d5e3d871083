#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "backends/erp/backend.h"
#include "backends/erp/demo_company.h"

namespace erp_bridge::erp {

// The demo company, from memory. It is loaded on first use, and again when the day changes.
class DemoBackend final : public Backend {
 public:
  explicit DemoBackend(std::function<Date()> today = Date::today) : today_(std::move(today)) {}

  Slice<Invoice> list_invoices(const InvoiceQuery& query, const Deadline& deadline) override;
  std::optional<Partner> get_partner(Id id, const Deadline& deadline) override;
  Slice<Product> search_products(const ProductQuery& query, const Deadline& deadline) override;
  std::string describe(const Deadline& deadline) override;

 private:
  std::shared_ptr<const DemoCompany> company();

  std::function<Date()> today_;
  std::mutex mutex_;
  std::shared_ptr<const DemoCompany> company_;  // guarded by mutex_
};

}  // namespace erp_bridge::erp
