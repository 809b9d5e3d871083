#pragma once

#include <memory>

#include "backends/erp/books.h"
#include "backends/erp/demo_company.h"

namespace erp_bridge::erp {

// The demo company as the mirror reads it. An invoice's order and its open amount follow from the
// invoice, and have its id.
class DemoBooks {
 public:
  // `generated` is the number of invoices that `company` was grown for, or 0.
  DemoBooks(std::shared_ptr<const DemoCompany> company, int64_t generated);

  Survey survey(const SurveyQuery& query) const;
  Batch read_batch(const BatchQuery& query) const;
  std::vector<Id> list_ids(const BatchQuery& query) const;

 private:
  std::vector<Id>& ids_of(Collection collection) { return ids_[static_cast<size_t>(collection)]; }
  void index(const Invoice& invoice);
  BookedInvoice invoice(Id id) const;
  Order order(Id id) const;

  std::shared_ptr<const DemoCompany> company_;
  int64_t generated_;
  std::vector<Invoice> open_orders_;
  std::map<Id, const Invoice*> fixtures_;                 // invoices and open orders
  std::array<std::vector<Id>, kCollections.size()> ids_;  // each in order
};

}  // namespace erp_bridge::erp
