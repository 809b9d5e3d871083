#include "backends/reports/mapping_check.h"

#include <unordered_set>

namespace erp_bridge::reports {
namespace {

constexpr size_t kDateLength = 10;

bool is_date(std::string_view column) { return column.ends_with("date"); }

Error wrong_form(std::string_view relation, std::string_view column, std::string_view form) {
  return Error("In report_mapping, {}.{} must be {}, or totals would be wrong; correct its SQL.",
               relation, column, form);
}

// Returns whether it has a time zone.
bool check_date(std::string_view relation, std::string_view column, std::string_view value) {
  if (!Date::parse(value.substr(0, kDateLength))) {
    throw wrong_form(relation, column, "a date that starts with YYYY-MM-DD");
  }
  return value.find_first_of("+-", kDateLength) != std::string_view::npos;
}

void check_credit(std::string_view relation, const Row& row) {
  const auto flag = row.text("is_credit");
  if (flag != "0" && flag != "1") throw wrong_form(relation, "is_credit", "1 or 0");
  if (flag == "1" && row.number("amount") > Decimal()) {
    throw wrong_form(relation, "amount", "negative for a credit");
  }
}

}  // namespace

std::vector<std::string_view> checked_columns(const Relation& relation) {
  std::vector<std::string_view> columns;
  for (const auto& [name, expression] : relation.columns) {
    if (is_date(name) || name == "id" || name == "amount" || name == "is_credit" ||
        name == "days_late") {
      columns.push_back(name);
    }
  }
  return columns;
}

std::set<std::string> check_sample(std::string_view relation, const sql::Result& sample) {
  std::set<std::string> zoned;
  std::unordered_set<std::string> ids;
  for (size_t i = 0; i < size_of(sample); ++i) {
    const Row row(sample, i);
    for (const sql::ResultColumn& column : sample.columns) {
      const auto value = row.text(column.name);
      if (column.name == "is_credit") {
        check_credit(relation, row);
      } else if (!value) {
        continue;
      } else if (column.name == "id") {
        if (!ids.insert(*value).second) throw repeated_id(relation);
      } else if (is_date(column.name)) {
        if (check_date(relation, column.name, *value)) zoned.insert(column.name);
      } else if (!Decimal::parse(*value)) {
        throw wrong_form(relation, column.name, "a number such as 1234.5");
      }
    }
  }
  return zoned;
}

Error repeated_id(std::string_view relation) {
  return wrong_form(relation, "id", "different in every row, also after a join");
}

}  // namespace erp_bridge::reports
