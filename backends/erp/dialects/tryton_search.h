#pragma once

#include <nlohmann/json.hpp>

#include "backends/erp/dialects/tryton_client.h"
#include "backends/erp/dialects/tryton_records.h"
#include "backends/erp/query.h"

namespace erp_bridge::erp::tryton {

inline Json clause(std::string_view field, std::string_view comparison, Json value) {
  return Json::array({field, comparison, std::move(value)});
}
Json every(auto... parts) { return Json::array({Json(std::move(parts))...}); }
Json either(auto... parts) { return Json::array({"OR", Json(std::move(parts))...}); }

inline Json wire_date(Date date) {
  const auto [year, month, day] = date.parts();
  return {{"__class__", "date"}, {"year", year}, {"month", month}, {"day", day}};
}

// The requests of one call.
struct Search {
  const TrytonClient& client;
  const TrytonLogin& login;
  const Deadline& deadline;
  std::string_view model;

  Search in(std::string_view other) const { return {client, login, deadline, other}; }

  JsonDocument first(const Json& domain, const Fields& fields, int64_t limit,
                     std::string_view id_direction) const {
    const Json order = Json::array({Json::array({"id", id_direction})});
    return client.call(login, model, "search_read", {domain, 0, limit, order, fields}, deadline);
  }

  JsonDocument all(const Json& domain, const Fields& fields) const {
    return client.call(login, model, "search_read", {domain, 0, nullptr, nullptr, fields},
                       deadline);
  }

  int64_t count(const Json& domain) const {
    return client.call(login, model, "search_count", Json::array({domain}), deadline)
        .root()
        .integer();
  }

  auto page(const Json& domain, const Paging& paging, const Json& order, const Fields& fields,
            auto&& convert) const {
    const JsonDocument records =
        client.call(login, model, "search_read",
                    {domain, paging.offset, paging.limit, order, fields}, deadline);
    Slice<decltype(convert(JsonView()))> slice;
    for (const JsonView record : records.root().elements()) slice.rows.push_back(convert(record));
    const auto total = total_shown_by(paging, slice.rows.size());
    slice.total = total ? *total : count(domain);
    return slice;
  }
};

}  // namespace erp_bridge::erp::tryton
