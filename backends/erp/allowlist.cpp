#include "backends/erp/allowlist.h"

#include <algorithm>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::erp {
namespace {

class GuardedBackend final : public Backend {
 public:
  GuardedBackend(Allowlist allowed, std::unique_ptr<Backend> inner)
      : allowed_(std::move(allowed)), inner_(std::move(inner)) {}

  Slice<Invoice> list_invoices(const InvoiceQuery& query, const Deadline& deadline) override {
    return admit(kListInvoices).list_invoices(query, deadline);
  }
  std::optional<Partner> get_partner(Id id, const Deadline& deadline) override {
    return admit(kGetPartner).get_partner(id, deadline);
  }
  Slice<Product> search_products(const ProductQuery& query, const Deadline& deadline) override {
    return admit(kSearchProducts).search_products(query, deadline);
  }
  Survey survey(const SurveyQuery& query, const Deadline& deadline) override {
    return admit(kSurvey).survey(query, deadline);
  }
  Batch read_batch(const BatchQuery& query, const Deadline& deadline) override {
    return admit(kReadBatch).read_batch(query, deadline);
  }
  std::vector<Id> list_ids(const BatchQuery& query, const Deadline& deadline) override {
    return admit(kListIds).list_ids(query, deadline);
  }
  std::string describe(const Deadline& deadline) override { return inner_->describe(deadline); }

 private:
  Backend& admit(std::string_view method) {
    allowed_.require(method);
    return *inner_;
  }

  Allowlist allowed_;
  std::unique_ptr<Backend> inner_;
};

}  // namespace

void Allowlist::require(std::string_view method) const {
  if (std::ranges::find(methods_, method) == methods_.end()) {
    throw Refusal("'{}' is not on the read-only allowlist, so it was not sent to the ERP.",
                  excerpt(method));
  }
}

const Allowlist& read_only_methods() {
  static const Allowlist methods{kListInvoices, kGetPartner, kSearchProducts,
                                 kSurvey,       kReadBatch,  kListIds};
  return methods;
}

std::unique_ptr<Backend> behind(Allowlist allowed, std::unique_ptr<Backend> backend) {
  return std::make_unique<GuardedBackend>(std::move(allowed), std::move(backend));
}

}  // namespace erp_bridge::erp
