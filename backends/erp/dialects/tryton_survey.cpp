// Which of Tryton's records make up each collection, and which of them have changed.

#include "backends/erp/dialects/stamps.h"
#include "backends/erp/dialects/tryton_books.h"

namespace erp_bridge::erp::tryton {
namespace {

StampedModel source_of(Collection collection) {
  switch (collection) {
    case Collection::kPartners:
      return {"party.party", {"addresses", "contact_mechanisms", "identifiers", "categories"}};
    case Collection::kProducts:
      return {"product.product",
              {"template", "template.list_prices", "template.categories_all",
               "template.categories_all.parent"}};
    case Collection::kInvoices:
      return {"account.invoice", {"lines", "taxes", "move.lines", "payment_lines"}};
    case Collection::kOrders: return {"sale.sale", {"lines", "lines.moves"}};
    default: return {"account.move.line", {"move"}};
  }
}

// Receivables that have been closed are in it too.
Json scope_of(Collection collection, const TrytonLogin& login) {
  const Json ours = clause("company", "=", login.company.id);
  switch (collection) {
    case Collection::kInvoices: return every(ours, clause("type", "=", "out"));
    case Collection::kOrders: return every(ours);
    case Collection::kReceivables:
      return every(clause("account.company", "=", login.company.id),
                   clause("account.type.receivable", "=", true));
    default: return every(clause("active", "in", {true, false}));
  }
}

Json members_of(Collection collection, const TrytonLogin& login) {
  Json domain = scope_of(collection, login);
  if (collection == Collection::kReceivables) {
    domain.push_back(clause("reconciliation", "=", nullptr));
    domain.push_back(clause("move.state", "=", "posted"));
  }
  return domain;
}

// A record that was never changed has no write_date.
Json stamped_since(Moment since, const Fields& parts = {}) {
  const auto midnight = std::chrono::floor<std::chrono::days>(since);
  const std::chrono::hh_mm_ss time(since - midnight);
  Json wire = wire_date(Date() + static_cast<int>(midnight.time_since_epoch().count()));
  wire.update({{"__class__", "datetime"},
               {"hour", time.hours().count()},
               {"minute", time.minutes().count()},
               {"second", time.seconds().count()},
               {"microsecond", 0}});
  Json domain = either();
  for (const std::string_view stamp : {"create_date", "write_date"}) {
    domain.push_back(clause(stamp, ">=", wire));
    for (const std::string_view part : parts) {
      domain.push_back(clause(fmt::format("{}.{}", part, stamp), ">=", wire));
    }
  }
  return domain;
}

Moment moment_of(JsonView value) {
  if (value.is_null()) return {};
  const int64_t hours = (*date_of(value) - Date()) * int64_t{24} + value["hour"].integer();
  const int64_t minutes = hours * 60 + value["minute"].integer();
  return Moment(std::chrono::seconds(minutes * 60 + value["second"].integer()));
}

std::vector<Stamp> written(const Search& erp, Collection collection, std::optional<Moment> since,
                           int64_t limit) {
  const StampedModel source = source_of(collection);
  Json domain = scope_of(collection, erp.login);
  if (since) domain.push_back(stamped_since(*since, source.parts));
  const JsonDocument records =
      erp.in(source.model).first(domain, {"create_date", "write_date"}, limit, "DESC");
  std::vector<Stamp> stamps;
  for (const JsonView record : records.root().elements()) {
    stamps.push_back({record["id"].integer(),
                      std::max(moment_of(record["create_date"]), moment_of(record["write_date"]))});
  }
  return stamps;
}

std::vector<Id> replacing_parties(const Search& erp, Moment since, const Survey& survey) {
  if (survey.partners.changed == std::vector<Id>()) return {};
  const JsonDocument replaced =
      erp.in("party.party")
          .all(every(clause("replaced_by", "!=", nullptr), stamped_since(since)), {"replaced_by"});
  std::vector<Id> ids;
  for (const JsonView party : replaced.root().elements()) {
    ids.push_back(party["replaced_by"].integer());
  }
  return ids;
}

// Changes that leave no stamp on a record or its parts.
void add_unstamped(const Search& erp, Moment since, Survey& survey) {
  const auto add = [&](CollectionSurvey& to, std::string_view model, const Json& domain,
                       std::string_view field) {
    if (to.missing || !to.changed) return;
    const JsonDocument records = erp.in(model).all(domain, {field});
    for (const JsonView each : records.root().elements())
      to.changed->push_back(each[field].integer());
  };
  add(survey.partners, "company.employee", every(stamped_since(since)), "party");

  // Erasing a party's personal data leaves it without a name.
  add(survey.partners, "party.party", every(clause("name", "=", nullptr)), "id");

  // A draft can lose a line. Replacing a party, even one long archived, moves its records.
  Json documents = either(clause("state", "=", "draft"));
  if (const std::vector<Id> heirs = replacing_parties(erp, since, survey); !heirs.empty()) {
    documents.push_back(clause("party", "in", heirs));
    survey.receivables.changed.reset();
  }
  add(survey.invoices, "account.invoice",
      every(scope_of(Collection::kInvoices, erp.login), documents), "id");

  // A sale is valued at the rate of its day, which may be entered later.
  Json sales = documents;
  const JsonDocument rates =
      erp.in("currency.currency.rate").all(every(stamped_since(since)), {"date"});
  std::optional<Date> earliest;
  for (const JsonView rate : rates.root().elements()) {
    earliest = std::min(earliest.value_or(*date_of(rate["date"])), *date_of(rate["date"]));
  }
  if (earliest) {
    sales.push_back(every(clause("currency.code", "!=", erp.login.currency),
                          clause("sale_date", ">=", wire_date(*earliest))));
  }
  add(survey.orders, "sale.sale", every(scope_of(Collection::kOrders, erp.login), sales), "id");
}

}  // namespace

Survey survey(const Search& plain, const SurveyQuery& query) {
  // Otherwise Tryton adds "active" to each nested condition, and archiving would go unseen.
  TrytonLogin login = plain.login;
  login.sees_archived = true;
  const Search erp{plain.client, login, plain.deadline};
  erp.client.check_company_is_visible(login, erp.deadline);
  Survey found{.identity = fmt::format("tryton {} {} {} {}", login.database, login.user,
                                       login.company.id, login.language),
               .company = login.company.name,
               .currency = login.currency,
               .currency_digits = login.currency_digits,
               .time_zone = text_or_none(login.time_zone)};
  const auto since =
      survey_stamps({[&](Collection each) {
                       return erp.in(source_of(each).model).count(members_of(each, login));
                     },
                     std::bind_front(written, erp)},
                    query.cursor, found);
  if (since) add_unstamped(erp, *since, found);
  return found;
}

JsonDocument find(const Search& erp, const BatchQuery& query, const Fields& fields) {
  Json domain = members_of(query.collection, erp.login);
  domain.push_back(clause("id", ">", query.after_id));
  if (query.ids) domain.push_back(clause("id", "in", *query.ids));
  JsonDocument found =
      erp.in(source_of(query.collection).model).first(domain, fields, query.limit, "ASC");
  // The login may have switched company since the survey.
  if (found.root().size() == 0 && query.collection >= Collection::kInvoices) {
    erp.client.check_company_is_visible(erp.login, erp.deadline);
  }
  return found;
}

std::vector<Id> list_ids(const Search& erp, const BatchQuery& query) {
  const JsonDocument found = find(erp, query, {"id"});
  std::vector<Id> ids;
  for (const JsonView record : found.root().elements()) ids.push_back(record["id"].integer());
  return ids;
}

}  // namespace erp_bridge::erp::tryton
