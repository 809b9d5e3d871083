#pragma once

#include <atomic>

#include "backends/erp/backend.h"
#include "backends/erp/rpc_channel.h"
#include "backends/erp/single_flight.h"

namespace erp_bridge::erp {

// An ERP over HTTP. The first call finds out its dialect; until then nothing is sent.
class JsonRpcBackend final : public Backend {
 public:
  explicit JsonRpcBackend(Connection connection) : channel_(std::move(connection)) {}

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
  struct Dialect {
    std::unique_ptr<Backend> backend;
    // Chosen only because no other fitted, and not yet seen to work.
    std::atomic<bool> is_guess = false;
  };

  std::shared_ptr<Dialect> detect(const Deadline& deadline);
  auto with_dialect(const Deadline& deadline, auto&& work);

  RpcChannel channel_;
  SingleFlight<Dialect> dialect_;
};

}  // namespace erp_bridge::erp
