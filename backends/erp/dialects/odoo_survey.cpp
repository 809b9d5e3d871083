// Which of Odoo's records make up each collection, and which of them have changed.

#include "backends/erp/dialects/odoo_books.h"
#include "backends/erp/dialects/stamps.h"

namespace erp_bridge::erp::odoo {
namespace {

StampedModel source_of(Collection collection) {
  switch (collection) {
    case Collection::kPartners: return {"res.partner", {"state_id", "industry_id"}};
    case Collection::kProducts:
      return {"product.product",
              {"product_tmpl_id", "categ_id", "uom_id", "product_template_attribute_value_ids"}};
    case Collection::kInvoices:
      return {"account.move",
              {"line_ids", "line_ids.matched_credit_ids", "line_ids.matched_debit_ids"}};
    case Collection::kOrders: return {"sale.order", {"order_line", "partner_id"}};
    default: return {"account.move.line", {"move_id", "matched_credit_ids", "matched_debit_ids"}};
  }
}

// Receivables that have been closed are in it too.
Domain scope_of(Collection collection, const OdooLogin& login) {
  Domain domain;
  if (collection == Collection::kPartners || collection == Collection::kProducts) return domain;
  domain.where("company_id", "=", login.company.id);
  if (collection == Collection::kInvoices) {
    domain.where("move_type", "in", Json::array({"out_invoice", "out_receipt", "out_refund"}));
  } else if (collection == Collection::kReceivables) {
    domain.where("account_id.account_type", "=", "asset_receivable");
  }
  return domain;
}

Domain members_of(Collection collection, const OdooLogin& login) {
  Domain domain = scope_of(collection, login);
  if (collection == Collection::kReceivables) {
    domain.where("parent_state", "=", "posted").where("amount_residual", "!=", 0);
  }
  return domain;
}

std::vector<Stamp> written(const Search& erp, Collection collection, std::optional<Moment> since,
                           int64_t limit) {
  const StampedModel source = source_of(collection);
  Domain domain = scope_of(collection, erp.login);
  if (since) {
    for (const std::string_view part : source.parts) {
      domain.either().where(fmt::format("{}.write_date", part), ">=", to_string(*since));
    }
    domain.where("write_date", ">=", to_string(*since));
  }
  const JsonDocument records =
      erp.in(source.model).page(domain, {"write_date"}, {limit}, "id desc");
  std::vector<Stamp> stamps;
  for (const JsonView record : records.root().elements()) {
    stamps.push_back({record["id"].integer(),
                      parse_moment(record["write_date"].string_or_empty()).value_or(Moment())});
  }
  return stamps;
}

}  // namespace

Survey survey(const Search& erp, const SurveyQuery& query) {
  const OdooLogin& login = erp.login;
  Survey found{.identity = fmt::format("odoo {} {} {} {}", login.database, login.user,
                                       login.company.id, login.language),
               .company = login.company.name,
               .currency = login.currency,
               .currency_digits = digits_of(login.currency, login),
               .time_zone = text_or_none(login.time_zone)};
  survey_stamps({[&](Collection each) {
                   return erp.in(source_of(each).model).count(members_of(each, login));
                 },
                 std::bind_front(written, erp)},
                query.cursor, found);
  if (!found.orders.missing &&
      erp.client.readable(login, "sale.order", {"delivery_status"}, erp.deadline).empty()) {
    found.deliveries_missing = "Odoo does so only with its Inventory app.";
  }
  return found;
}

JsonDocument find(const Search& erp, const BatchQuery& query, const Fields& fields) {
  Domain domain = members_of(query.collection, erp.login);
  domain.where("id", ">", query.after_id);
  if (query.ids) domain.where("id", "in", *query.ids);
  return erp.in(source_of(query.collection).model).page(domain, fields, {query.limit}, "id");
}

std::vector<Id> list_ids(const Search& erp, const BatchQuery& query) {
  return ids_of(find(erp, query, {"id"}).root().elements());
}

}  // namespace erp_bridge::erp::odoo
