#pragma once

#include <nlohmann/json.hpp>

#include "backends/erp/dialects/odoo_records.h"
#include "backends/erp/query.h"

namespace erp_bridge::erp::odoo {

// Terms are ANDed; either() joins the next two.
class Domain {
 public:
  Domain& where(std::string_view field, std::string_view comparison, Json value) {
    terms_.push_back(Json::array({field, comparison, std::move(value)}));
    return *this;
  }
  Domain& either() {
    terms_.push_back("|");
    return *this;
  }
  const Json& json() const { return terms_; }

 private:
  Json terms_ = Json::array();
};

// The requests of one call.
struct Search {
  OdooClient& client;
  const OdooLogin& login;
  const Deadline& deadline;
  std::string_view model;

  Search in(std::string_view other) const { return {client, login, deadline, other}; }

  JsonDocument read(const Domain& domain, const Fields& fields,
                    Json arguments = Json::object()) const {
    arguments["domain"] = domain.json();
    arguments["fields"] = client.readable(login, model, fields, deadline);
    return client.call(login, model, "search_read", std::move(arguments), deadline);
  }

  JsonDocument page(const Domain& domain, const Fields& fields, const Paging& paging,
                    std::string_view order) const {
    return read(domain, fields,
                {{"limit", paging.limit}, {"offset", paging.offset}, {"order", order}});
  }

  int64_t count(const Domain& domain) const {
    return client.call(login, model, "search_count", {{"domain", domain.json()}}, deadline)
        .root()
        .integer();
  }

  int64_t total(const Domain& domain, const Paging& paging, size_t rows) const {
    const auto shown = total_shown_by(paging, rows);
    return shown ? *shown : count(domain);
  }
};

inline Json ids_of(const std::vector<JsonView>& records) {
  Json ids = Json::array();
  for (const JsonView record : records) ids.push_back(record["id"].integer());
  return ids;
}

// By the id that the field `link` points to.
inline std::map<Id, std::vector<JsonView>> grouped(const JsonDocument& records,
                                                   std::string_view link) {
  std::map<Id, std::vector<JsonView>> groups;
  for (const JsonView record : records.root().elements()) {
    groups[record[link].at(0).integer()].push_back(record);
  }
  return groups;
}

}  // namespace erp_bridge::erp::odoo
