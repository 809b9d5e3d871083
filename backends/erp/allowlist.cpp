#include "backends/erp/allowlist.h"

#include <algorithm>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::erp {
namespace {

class GuardedBackend final : public Backend {
 public:
  GuardedBackend(Allowlist allowed, std::shared_ptr<Backend> inner)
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
  InvoicePlan plan_invoice(const NewInvoice& wanted, const Deadline& deadline) override {
    return admit(kPlanInvoice).plan_invoice(wanted, deadline);
  }
  PartnerPlan plan_partner(const PartnerChange& change, const Deadline& deadline) override {
    return admit(kPlanPartner).plan_partner(change, deadline);
  }
  Invoice create_invoice(const InvoicePlan& plan, const Deadline& deadline) override {
    return admit(kCreateInvoice).create_invoice(plan, deadline);
  }
  Partner update_partner(const PartnerPlan& plan, const Deadline& deadline) override {
    return admit(kUpdatePartner).update_partner(plan, deadline);
  }
  std::string describe(const Deadline& deadline) override { return inner_->describe(deadline); }

 private:
  Backend& admit(std::string_view method) {
    allowed_.require(method);
    return *inner_;
  }

  Allowlist allowed_;
  std::shared_ptr<Backend> inner_;
};

}  // namespace

void Allowlist::add_write(std::string_view method, std::initializer_list<std::string_view> reads) {
  writes_.push_back(method);
  methods_.push_back(method);
  methods_.insert(methods_.end(), reads);
}

bool Allowlist::is_write(std::string_view method) const {
  return std::ranges::find(writes_, method) != writes_.end();
}

void Allowlist::require(std::string_view method) const {
  if (std::ranges::find(methods_, method) == methods_.end()) {
    throw Refusal("'{}' is not on the {}allowlist, so it was not sent to the ERP.", excerpt(method),
                  writes_.empty() ? "read-only " : "");
  }
}

const Allowlist& read_only_methods() {
  static const Allowlist methods{kListInvoices, kGetPartner, kSearchProducts,
                                 kSurvey,       kReadBatch,  kListIds};
  return methods;
}

Allowlist methods_with(Writes writes) {
  Allowlist methods = read_only_methods();
  if (writes.invoices) methods.add_write(kCreateInvoice, {kPlanInvoice});
  if (writes.partners) methods.add_write(kUpdatePartner, {kPlanPartner});
  return methods;
}

std::unique_ptr<Backend> behind(Allowlist allowed, std::shared_ptr<Backend> backend) {
  return std::make_unique<GuardedBackend>(std::move(allowed), std::move(backend));
}

}  // namespace erp_bridge::erp
