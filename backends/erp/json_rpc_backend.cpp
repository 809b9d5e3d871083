#include "backends/erp/json_rpc_backend.h"

#include <array>

#include "backends/erp/dialects/dialects.h"

namespace erp_bridge::erp {
namespace {

struct KnownDialect {
  BackendKind kind;
  std::unique_ptr<Backend> (*connect)(RpcChannel&, const Deadline&);
};

// In the order of asking. The generic one takes any server, so it is last.
constexpr std::array kDialects = {
    KnownDialect{BackendKind::kOdoo, connect_odoo},
    KnownDialect{BackendKind::kTryton, connect_tryton},
    KnownDialect{BackendKind::kGeneric, connect_generic},
};

}  // namespace

std::shared_ptr<JsonRpcBackend::Dialect> JsonRpcBackend::detect(const Deadline& deadline) {
  const BackendKind wanted = channel_.connection().kind;
  auto dialect = std::make_shared<Dialect>();
  for (const auto& [kind, connect] : kDialects) {
    if (wanted != BackendKind::kAuto && wanted != kind) continue;
    dialect->backend = connect(channel_, deadline);
    dialect->is_guess = wanted == BackendKind::kAuto && kind == BackendKind::kGeneric;
    if (dialect->backend) break;
  }
  return dialect;
}

auto JsonRpcBackend::with_dialect(const Deadline& deadline, auto&& work) {
  const auto dialect = dialect_.get(deadline, [&] { return detect(deadline); });
  try {
    auto result = work(*dialect->backend);
    dialect->is_guess = false;
    return result;
  } catch (const BadValue& error) {
    if (dialect->is_guess) dialect_.discard(dialect.get());
    throw Error("The ERP at {} sent a reply in which {}; check BACKEND_URL and BACKEND_KIND.",
                channel_.connection().url.shown(), error.what());
  } catch (const LoginRefused&) {
    throw;  // the dialect is what remembers it
  } catch (const Error&) {
    // A maintenance page must not leave an Odoo taken for a generic server for good.
    if (dialect->is_guess) dialect_.discard(dialect.get());
    throw;
  }
}

Slice<Invoice> JsonRpcBackend::list_invoices(const InvoiceQuery& query, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.list_invoices(query, deadline); });
}

std::optional<Partner> JsonRpcBackend::get_partner(Id id, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.get_partner(id, deadline); });
}

Slice<Product> JsonRpcBackend::search_products(const ProductQuery& query,
                                               const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.search_products(query, deadline); });
}

Survey JsonRpcBackend::survey(const SurveyQuery& query, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.survey(query, deadline); });
}

Batch JsonRpcBackend::read_batch(const BatchQuery& query, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.read_batch(query, deadline); });
}

std::vector<Id> JsonRpcBackend::list_ids(const BatchQuery& query, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.list_ids(query, deadline); });
}

InvoicePlan JsonRpcBackend::plan_invoice(const NewInvoice& wanted, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.plan_invoice(wanted, deadline); });
}

PartnerPlan JsonRpcBackend::plan_partner(const PartnerChange& change, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.plan_partner(change, deadline); });
}

Invoice JsonRpcBackend::create_invoice(const InvoicePlan& plan, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.create_invoice(plan, deadline); });
}

Partner JsonRpcBackend::update_partner(const PartnerPlan& plan, const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.update_partner(plan, deadline); });
}

std::string JsonRpcBackend::describe(const Deadline& deadline) {
  return with_dialect(deadline, [&](Backend& erp) { return erp.describe(deadline); });
}

}  // namespace erp_bridge::erp
