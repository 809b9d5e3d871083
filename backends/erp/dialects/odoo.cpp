// The Odoo dialect: our queries as its domains. They use stored fields only, since Odoo 16 to 18
// drop a filter on any other without a word.

#include <nlohmann/json.hpp>

#include "backends/erp/dialects/dialects.h"
#include "backends/erp/dialects/odoo_books.h"
#include "backends/erp/dialects/odoo_changes.h"
#include "backends/erp/dialects/odoo_search.h"
#include "backends/erp/time_zone.h"

namespace erp_bridge::erp {
namespace {

using odoo::Domain;
using odoo::Search;

constexpr int kOldestVersion = 16;

void add_state(Domain& domain, InvoiceState state) {
  if (state == InvoiceState::kDraft) {
    domain.where("state", "not in", Json::array({"posted", "cancel"}));
  } else if (state == InvoiceState::kCancelled) {
    domain.where("state", "=", "cancel");
  } else {
    domain.where("state", "=", "posted");
    domain.where("amount_residual", state == InvoiceState::kPaid ? "=" : "!=", 0);
  }
}

Domain invoice_domain(const InvoiceQuery& query, Id company) {
  auto types = odoo::move_types(query.kind.value_or(InvoiceKind::kInvoice));
  if (!query.kind) types.push_back(odoo::move_types(InvoiceKind::kCreditNote).front());
  Domain domain;
  domain.where("company_id", "=", company).where("move_type", "in", types);
  if (query.state) add_state(domain, *query.state);
  if (query.partner_id) {
    domain.either().where("commercial_partner_id", "=", *query.partner_id);
    domain.where("partner_id", "=", *query.partner_id);
  }
  if (query.date_from) domain.where("invoice_date", ">=", query.date_from->to_string());
  if (query.date_to) domain.where("invoice_date", "<=", query.date_to->to_string());
  return domain;
}

Domain product_domain(const ProductQuery& query) {
  Domain domain;
  domain.where("active", "=", true);
  if (query.query) {
    const std::string part = escape_like(*query.query);
    domain.either().where("name", "ilike", part).where("default_code", "ilike", part);
  }
  if (query.category) domain.where("categ_id.complete_name", "ilike", escape_like(*query.category));
  return domain;
}

// An invoice's own due date is its last instalment's. Those that are late on an earlier one are
// found through their ledger lines.
void add_overdue(Domain& domain, const Search& lines, Date today) {
  Domain early;
  early.where("display_type", "=", "payment_term").where("parent_state", "=", "posted");
  early.where("amount_residual_currency", "!=", 0).where("date_maturity", "<", today.to_string());
  early.where("move_id.invoice_date_due", ">=", today.to_string());
  const JsonDocument found = lines.read(early, {"move_id"});
  Json ids = Json::array();
  for (const JsonView line : found.root().elements())
    ids.push_back(line["move_id"].at(0).integer());
  add_state(domain, InvoiceState::kPosted);
  domain.either().where("invoice_date_due", "<", today.to_string()).where("id", "in", ids);
}

// All the page's lines come in one request.
std::vector<Invoice> with_lines(const std::vector<JsonView>& records, const Search& lines,
                                Date today) {
  if (records.empty()) return {};
  Domain domain;
  domain.where("move_id", "in", odoo::ids_of(records));
  domain.where("display_type", "in", Json::array({"product", "payment_term"}));
  const JsonDocument found = lines.read(domain, odoo::line_fields(), {{"order", "sequence, id"}});
  auto by_invoice = odoo::grouped(found, "move_id");
  std::vector<Invoice> invoices;
  invoices.reserve(records.size());
  for (const JsonView record : records) {
    invoices.push_back(
        odoo::invoice_of(record, by_invoice[record["id"].integer()], lines.login, today));
  }
  return invoices;
}

class OdooDialect final : public Backend {
 public:
  OdooDialect(RpcChannel& channel, OdooServer server)
      : connection_(channel.connection()), client_(channel, std::move(server)) {}

  Slice<Invoice> list_invoices(const InvoiceQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      const Search moves{client_, login, deadline, "account.move"};
      const Search lines{client_, login, deadline, "account.move.line"};
      const Date today = company_day(connection_.time_zone, login.time_zone);
      Domain domain = invoice_domain(query, login.company.id);
      if (query.overdue) add_overdue(domain, lines, today);
      const JsonDocument records =
          moves.page(domain, odoo::invoice_fields(), query, "invoice_date desc, id desc");
      return Slice<Invoice>{with_lines(records.root().elements(), lines, today),
                            moves.total(domain, query, records.root().size())};
    });
  }

  std::optional<Partner> get_partner(Id id, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) -> std::optional<Partner> {
      const Search partners{client_, login, deadline, "res.partner"};
      const JsonDocument records =
          partners.read(Domain().where("id", "=", id), odoo::partner_fields(), {{"limit", 1}});
      if (records.root().elements().empty()) return std::nullopt;
      return odoo::partner_of(records.root().at(0));
    });
  }

  Slice<Product> search_products(const ProductQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      const Search products{client_, login, deadline, "product.product"};
      const Domain domain = product_domain(query);
      const JsonDocument records = products.page(domain, odoo::product_fields(), query, "name, id");
      Slice<Product> slice{.total = products.total(domain, query, records.root().size())};
      for (const JsonView record : records.root().elements()) {
        slice.rows.push_back(odoo::product_of(record, login));
      }
      return slice;
    });
  }

  Survey survey(const SurveyQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      return odoo::survey({client_, login, deadline}, query);
    });
  }

  Batch read_batch(const BatchQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      return odoo::read_batch({client_, login, deadline}, query);
    });
  }

  std::vector<Id> list_ids(const BatchQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      return odoo::list_ids({client_, login, deadline}, query);
    });
  }

  InvoicePlan plan_invoice(const NewInvoice& wanted, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      return odoo::plan_invoice({client_, login, deadline}, wanted);
    });
  }

  PartnerPlan plan_partner(const PartnerChange& change, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      return odoo::plan_partner({client_, login, deadline}, change);
    });
  }

  // The write is alone in its logged_in, which repeats all its work if the login has expired.
  Invoice create_invoice(const InvoicePlan& plan, const Deadline& deadline) override {
    const JsonDocument ids = client_.logged_in(deadline, [&](const OdooLogin& login) {
      return client_.call(login, "account.move", "create",
                          {{"vals_list", Json::array({Json::parse(plan.values)})}}, deadline);
    });
    const Id id = ids.root().at(0).integer();
    return read_back("invoice", id, [&] {
      return client_.logged_in(deadline, [&](const OdooLogin& login) -> std::optional<Invoice> {
        const Search moves{client_, login, deadline, "account.move"};
        const JsonDocument records =
            moves.read(Domain().where("id", "=", id), odoo::invoice_fields());
        if (records.root().size() == 0) return std::nullopt;
        return with_lines(records.root().elements(), moves.in("account.move.line"), Date::today())
            .front();
      });
    });
  }

  Partner update_partner(const PartnerPlan& plan, const Deadline& deadline) override {
    client_.logged_in(deadline, [&](const OdooLogin& login) {
      return client_.call(
          login, "res.partner", "write",
          {{"ids", Json::array({plan.partner_id})}, {"vals", Json::parse(plan.values)}}, deadline);
    });
    return read_back("partner", plan.partner_id,
                     [&] { return get_partner(plan.partner_id, deadline); });
  }

  std::string describe(const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const OdooLogin& login) {
      return fmt::format("Odoo {} at {} through {}, {}as user {}, company {}",
                         client_.server().version, connection_.url.origin,
                         client_.uses_json2() ? "JSON-2" : "/jsonrpc",
                         login.database.empty() ? "" : "database " + login.database + ", ",
                         login.user, login.company.name);
    });
  }

 private:
  const Connection& connection_;
  OdooClient client_;
};

}  // namespace

std::unique_ptr<Backend> connect_odoo(RpcChannel& channel, const Deadline& deadline) {
  OdooServer server = OdooServer::find(channel, deadline);
  if (server.version == 0 && channel.connection().kind == BackendKind::kAuto) return nullptr;
  if (server.version != 0 && server.version < kOldestVersion) {
    throw Error(
        "The ERP at {} is Odoo {}, which keeps invoice lines differently; erp-bridge needs "
        "Odoo {} or later.",
        channel.connection().url.origin, server.version, kOldestVersion);
  }
  return std::make_unique<OdooDialect>(channel, std::move(server));
}

}  // namespace erp_bridge::erp
