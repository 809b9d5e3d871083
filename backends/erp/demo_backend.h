#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "backends/erp/backend.h"
#include "backends/erp/demo_books.h"

namespace erp_bridge::erp {

// The demo company, from memory. It is loaded on first use, and again when the day changes
// or it has been written to.
class DemoBackend final : public Backend {
 public:
  // `generated`, if above 0, replaces the invoices with that many made-up ones. Writes are kept in
  // `changes_file`, or else in memory.
  explicit DemoBackend(std::function<Date()> today = Date::today, int64_t generated = 0,
                       std::filesystem::path changes_file = {})
      : today_(std::move(today)), generated_(generated), changes_(std::move(changes_file)) {}

  Slice<Invoice> list_invoices(const InvoiceQuery& query, const Deadline& deadline) override;
  std::optional<Partner> get_partner(Id id, const Deadline& deadline) override;
  Slice<Product> search_products(const ProductQuery& query, const Deadline& deadline) override;
  Survey survey(const SurveyQuery& query, const Deadline& deadline) override;
  Batch read_batch(const BatchQuery& query, const Deadline& deadline) override;
  std::vector<Id> list_ids(const BatchQuery& query, const Deadline& deadline) override;
  InvoicePlan plan_invoice(const NewInvoice& wanted, const Deadline& deadline) override;
  PartnerPlan plan_partner(const PartnerChange& change, const Deadline& deadline) override;
  Invoice create_invoice(const InvoicePlan& plan, const Deadline& deadline) override;
  Partner update_partner(const PartnerPlan& plan, const Deadline& deadline) override;
  std::string describe(const Deadline& deadline) override;

 private:
  std::shared_ptr<const DemoCompany> company();
  std::shared_ptr<const DemoBooks> books();
  int64_t record(const DemoChange& change);

  std::function<Date()> today_;
  int64_t generated_;
  std::mutex mutex_;
  DemoChanges changes_;                         // guarded by mutex_
  std::shared_ptr<const DemoCompany> company_;  // guarded by mutex_
  std::shared_ptr<const DemoBooks> books_;      // guarded by mutex_
};

}  // namespace erp_bridge::erp
