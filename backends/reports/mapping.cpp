#include "backends/reports/mapping.h"

#include <algorithm>
#include <vector>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::reports {
namespace {

using enum RelationColumn::Need;

constexpr auto kColumns = std::to_array<RelationColumn>({
    {"customers", "id"},
    {"customers", "name", kLabel},
    {"customers", "city", kLabel},
    {"customers", "country", kLabel},
    {"customers", "email", kBySomeReports},
    {"customers", "region", kBySomeReports},
    {"customers", "segment", kBySomeReports},
    {"customers", "parent_id", kOptional},
    {"products", "id"},
    {"products", "name", kLabel},
    {"products", "category", kBySomeReports},
    {"orders", "id"},
    {"orders", "customer_id"},
    {"orders", "date"},
    {"orders", "amount"},
    {"orders", "is_credit", kOptional, "0"},
    {"order_lines", "document_id"},
    {"order_lines", "date"},
    {"order_lines", "product_id"},
    {"order_lines", "amount"},
    {"invoices", "id"},
    {"invoices", "customer_id"},
    {"invoices", "date"},
    {"invoices", "amount"},
    {"invoices", "is_credit", kOptional, "0"},
    {"invoice_lines", "document_id"},
    {"invoice_lines", "date"},
    {"invoice_lines", "product_id"},
    {"invoice_lines", "amount"},
    {"undelivered_orders", "id"},
    {"undelivered_orders", "number", kLabel},
    {"undelivered_orders", "customer_id"},
    {"undelivered_orders", "date"},
    {"undelivered_orders", "promised_date"},
    {"undelivered_orders", "amount"},
    {"receivables", "customer_id"},
    {"receivables", "due_date"},
    {"receivables", "amount"},
    {"paid_invoices", "customer_id"},
    {"paid_invoices", "days_late"},
});

void check_relation(const std::string& name, const Relation& relation) {
  std::vector<std::string_view> relations;
  std::vector<std::string_view> known;
  for (const RelationColumn& column : kColumns) {
    if (std::ranges::count(relations, column.relation) == 0) relations.push_back(column.relation);
    if (column.relation != name) continue;
    known.push_back(column.name);
    if (column.need == kAlways && !relation.columns.contains(std::string(column.name))) {
      throw BadValue("the relation {} needs the column {}", name, column.name);
    }
  }
  if (known.empty()) {
    throw BadValue("there is no relation '{}'; they are {}", excerpt(name), join(relations));
  }
  for (const auto& [column, expression] : relation.columns) {
    if (std::ranges::count(known, column) == 0) {
      throw BadValue("{} has no column '{}'; they are {}", name, excerpt(column), join(known));
    }
    if (trim(expression).empty()) throw BadValue("{}.{} needs a SQL expression", name, column);
  }
}

}  // namespace

std::span<const RelationColumn> relation_columns() { return kColumns; }

void Mapping::validate() const {
  if (currency.size() != 3 || !std::ranges::all_of(currency, is_letter)) {
    throw BadValue("the currency must be an ISO code of three letters, such as EUR");
  }
  for (const auto& [name, relation] : relations) check_relation(name, relation);
  if (!relations.contains("customers")) throw BadValue("the relation customers is required");
}

}  // namespace erp_bridge::reports
