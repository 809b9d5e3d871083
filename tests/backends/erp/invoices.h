#pragma once

#include <cmath>

#include "tests/support/bridge.h"

namespace erp_bridge::test {

// The rows of all pages.
inline Json all_invoices(Bridge& bridge, Json filter = Json::object()) {
  Json rows = Json::array();
  filter.emplace("limit", 200);
  while (true) {
    const Json page = bridge.call("list_invoices", filter);
    rows.insert(rows.end(), page["invoices"].begin(), page["invoices"].end());
    if (!page.contains("next_offset")) return rows;
    filter["offset"] = page["next_offset"];
  }
}

inline Json references(Bridge& bridge, const Json& filter) {
  return pluck(all_invoices(bridge, filter), "reference");
}

inline Json invoice_with(Bridge& bridge, const std::string& reference,
                         const Json& filter = Json::object()) {
  for (const Json& invoice : all_invoices(bridge, filter)) {
    if (invoice.value("reference", "") == reference) return invoice;
  }
  throw std::runtime_error("no invoice " + reference);
}

// Only these members, with null for one that is absent.
inline Json only(const Json& record, std::initializer_list<const char*> keys) {
  Json values = Json::array();
  for (const char* key : keys) values.push_back(record.value(key, Json()));
  return values;
}

inline int64_t cents(const Json& amount) { return std::llround(amount.get<double>() * 100); }

}  // namespace erp_bridge::test
