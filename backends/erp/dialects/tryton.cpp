// The Tryton dialect: our queries as its domains.

#include <nlohmann/json.hpp>

#include "backends/erp/dialects/dialects.h"
#include "backends/erp/dialects/tryton_books.h"
#include "backends/erp/dialects/tryton_changes.h"
#include "backends/erp/time_zone.h"

namespace erp_bridge::erp {
namespace {

using tryton::clause;
using tryton::either;
using tryton::every;
using tryton::Search;
using tryton::wire_date;

Json containing(std::string_view field, std::string_view text) {
  return clause(field, "ilike", "%" + escape_like(text) + "%");
}

Json has_open_instalment(std::string_view comparison, Date today) {
  return clause("move.lines", "where",
                every(clause("reconciliation", "=", nullptr),
                      clause("maturity_date", comparison, wire_date(today))));
}

Json state_domain(InvoiceState state) {
  const std::string credit_note = std::string(tryton::kFromInvoice) + "%";
  const Json cancelled = clause("state", "=", "cancelled");
  switch (state) {
    case InvoiceState::kPosted: return clause("state", "=", "posted");
    case InvoiceState::kPaid:
      return either(clause("state", "=", "paid"),
                    every(cancelled, clause("cancel_move.origin", "like", credit_note)));
    case InvoiceState::kCancelled:
      return every(cancelled, either(clause("cancel_move", "=", nullptr),
                                     clause("cancel_move.origin", "=", nullptr),
                                     clause("cancel_move.origin", "not like", credit_note)));
    default: return clause("state", "not in", {"posted", "paid", "cancelled"});
  }
}

// A credit is an invoice with a negative total. No amount filter finds an invoice without lines.
Json sign_domain(InvoiceKind kind) {
  const Json zero = {{"__class__", "Decimal"}, {"decimal", "0"}};
  if (is_credit(kind)) return clause("total_amount", "<", zero);
  return either(clause("total_amount", ">=", zero), clause("lines", "=", nullptr));
}

Json invoice_domain(const InvoiceQuery& query, Id company, Date today) {
  Json domain = every(clause("company", "=", company),
                      clause("type", "=", !query.kind || is_sale(*query.kind) ? "out" : "in"));
  if (query.kind) domain.push_back(sign_domain(*query.kind));
  if (query.state) domain.push_back(state_domain(*query.state));
  if (query.partner_id) domain.push_back(clause("party", "=", *query.partner_id));
  if (query.date_from) domain.push_back(clause("invoice_date", ">=", wire_date(*query.date_from)));
  if (query.date_to) domain.push_back(clause("invoice_date", "<=", wire_date(*query.date_to)));
  if (query.overdue) {
    domain.push_back(state_domain(InvoiceState::kPosted));
    domain.push_back(has_open_instalment("<", today));
  }
  return domain;
}

Json product_domain(const ProductQuery& query) {
  Json domain = Json::array();
  if (query.query) {
    domain.push_back(either(containing("name", *query.query), containing("code", *query.query)));
  }
  if (query.category) {
    domain.push_back(either(containing("categories_all.name", *query.category),
                            containing("categories_all.parent.name", *query.category),
                            containing("categories_all.parent.parent.name", *query.category)));
  }
  return domain;
}

Json order_by(std::string_view field, std::string_view direction, std::string_view id_direction) {
  return Json::array({Json::array({field, direction}), Json::array({"id", id_direction})});
}

// A part payment can cover the instalments that are past due without closing them, and no domain
// can tell. Those few invoices are worked out here.
Json paid_up_so_far(const Search& invoices, Json domain, Date today) {
  domain.push_back(has_open_instalment(">=", today));
  domain.push_back(clause("payment_lines", "!=", nullptr));
  const JsonDocument records = invoices.all(domain, tryton::overdue_fields());
  Json ids = Json::array();
  for (const JsonView record : records.root().elements()) {
    if (tryton::amount_overdue(record, today).is_zero()) ids.push_back(record["id"].integer());
  }
  return ids;
}

class TrytonDialect final : public Backend {
 public:
  TrytonDialect(RpcChannel& channel, TrytonServer server)
      : connection_(channel.connection()), client_(channel, std::move(server)) {}

  Slice<Invoice> list_invoices(const InvoiceQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      const Search invoices{client_, login, deadline, "account.invoice"};
      const Date today = company_day(connection_.time_zone, login.time_zone);
      Json domain = invoice_domain(query, login.company.id, today);
      if (query.overdue) {
        domain.push_back(clause("id", "not in", paid_up_so_far(invoices, domain, today)));
      }
      auto slice =
          invoices.page(domain, query, order_by("invoice_date", "DESC NULLS FIRST", "DESC"),
                        tryton::invoice_fields(),
                        [&](JsonView record) { return tryton::invoice_of(record, today); });
      if (slice.total == 0) client_.check_company_is_visible(login, deadline);
      return slice;
    });
  }

  // By search, since reading an id that does not exist looks like a refusal.
  std::optional<Partner> get_partner(Id id, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) -> std::optional<Partner> {
      const JsonDocument records = Search{client_, login, deadline, "party.party"}.all(
          every(clause("id", "=", id), clause("active", "in", {true, false})),
          tryton::partner_fields());
      if (records.root().elements().empty()) return std::nullopt;
      Partner partner = tryton::partner_of(records.root().at(0));
      const Search staff{client_, login, deadline, "company.employee"};
      partner.is_person = staff.count(every(clause("party", "=", id))) > 0;
      return partner;
    });
  }

  Slice<Product> search_products(const ProductQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return Search{client_, login, deadline, "product.product"}.page(
          product_domain(query), query, order_by("template.name", "ASC", "ASC"),
          tryton::product_fields(), [&](JsonView record) {
            return tryton::product_of(record, login.currency, login.currency_digits);
          });
    });
  }

  Survey survey(const SurveyQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return tryton::survey({client_, login, deadline}, query);
    });
  }

  Batch read_batch(const BatchQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return tryton::read_batch({client_, login, deadline}, query);
    });
  }

  std::vector<Id> list_ids(const BatchQuery& query, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return tryton::list_ids({client_, login, deadline}, query);
    });
  }

  InvoicePlan plan_invoice(const NewInvoice& wanted, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return tryton::plan_invoice({client_, login, deadline}, wanted);
    });
  }

  PartnerPlan plan_partner(const PartnerChange& change, const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return tryton::plan_partner({client_, login, deadline}, change);
    });
  }

  // The write is alone in its logged_in, which repeats all its work if the login has expired.
  Invoice create_invoice(const InvoicePlan& plan, const Deadline& deadline) override {
    const JsonDocument ids = client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return client_.call(login, "account.invoice", "create",
                          Json::array({Json::array({Json::parse(plan.values)})}), deadline);
    });
    const Id id = ids.root().at(0).integer();
    return read_back("invoice", id, [&] {
      return client_.logged_in(deadline, [&](const TrytonLogin& login) -> std::optional<Invoice> {
        const JsonDocument records = Search{client_, login, deadline, "account.invoice"}.all(
            every(clause("id", "=", id)), tryton::invoice_fields());
        if (records.root().size() == 0) return std::nullopt;
        return tryton::invoice_of(records.root().at(0), Date::today());
      });
    });
  }

  Partner update_partner(const PartnerPlan& plan, const Deadline& deadline) override {
    client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return client_.call(login, "party.party", "write",
                          Json::array({Json::array({plan.partner_id}), Json::parse(plan.values)}),
                          deadline);
    });
    return read_back("partner", plan.partner_id,
                     [&] { return get_partner(plan.partner_id, deadline); });
  }

  std::string describe(const Deadline& deadline) override {
    return client_.logged_in(deadline, [&](const TrytonLogin& login) {
      return fmt::format("Tryton {} at {}, database {}, as {}, company {}",
                         client_.server().version, connection_.url.origin, login.database,
                         connection_.username, login.company.name);
    });
  }

 private:
  const Connection& connection_;
  TrytonClient client_;
};

}  // namespace

std::unique_ptr<Backend> connect_tryton(RpcChannel& channel, const Deadline& deadline) {
  TrytonServer server = TrytonServer::find(channel, deadline);
  if (server.version.empty() && channel.connection().kind == BackendKind::kAuto) return nullptr;
  return std::make_unique<TrytonDialect>(channel, std::move(server));
}

}  // namespace erp_bridge::erp
