#include "backends/sql/relatives.h"

#include <fmt/core.h>

#include <utility>

#include "backends/common/text.h"

namespace erp_bridge::sql {
namespace {

struct Target {
  std::shared_ptr<const Table> table;
  std::string key;
};

// The columns that a column refers to by foreign keys.
std::vector<Target> targets_of(const Table& table, std::string_view column, Schema& schema) {
  const auto key_of = [&](const std::string& name) {
    return schema.dialect() == Dialect::kSqlite ? ascii_lower(name) : name;
  };
  std::vector<Target> targets;
  for (const ForeignKey& key : table.foreign_keys) {
    for (size_t i = 0; i < key.columns.size(); ++i) {
      if (key_of(key.columns[i]) != column) continue;
      if (auto target = schema.find(key.schema, key_of(key.table))) {
        targets.push_back({std::move(target), key_of(key.references[i])});
      }
    }
  }
  return targets;
}

// Most keys are ordinary, and this spares a query the work of exposing all the tables around it.
bool may_be_protected(const Target& target, const Exposer& exposer, int depth = 0) {
  constexpr int kDeepest = 4;
  const Table& table = *target.table;
  const auto column = std::ranges::find(table.columns, target.key, &Column::key);
  if (column == table.columns.end()) return false;
  if (depth == kDeepest || !column->formula.empty() || !table.parents.empty() ||
      decision_on(table, *column, exposer.access()).treatment != privacy::Treatment::kShown) {
    return true;
  }
  return std::ranges::any_of(
      targets_of(table, target.key, exposer.schema()),
      [&](const Target& next) { return may_be_protected(next, exposer, depth + 1); });
}

const ExposedColumn* protected_in(std::string_view sql, const Exposure& exposure, Dialect dialect) {
  for (const Token& token : tokenize(sql, dialect)) {
    const ExposedColumn* column = token.is_name() ? exposure.column(token.name) : nullptr;
    if (column != nullptr && column->is_protected()) return column;
  }
  return nullptr;
}

}  // namespace

bool inherit(ExposedColumn& column, const ExposedColumn& origin, bool is_computed) {
  if (!origin.is_protected()) return false;
  const bool is_stricter = origin.decision.treatment > column.decision.treatment;
  const bool hints_otherwise = is_computed || origin.is_computed ||
                               (column.origin != nullptr && column.data_class != origin.data_class);
  const bool changes = is_stricter || (hints_otherwise && !column.is_computed);
  if (is_stricter || (column.origin == nullptr && !column.is_blocked())) {
    column.decision = origin.decision;
    column.data_class = origin.data_class;
    column.origin = &origin;
  }
  column.is_computed |= hints_otherwise;
  return changes;
}

void follow_formulas(Exposure& exposure, Dialect dialect) {
  // A generated column may be made from a later one.
  for (bool changed = true; std::exchange(changed, false);) {
    for (ExposedColumn& column : exposure.columns) {
      if (column.column->formula.empty()) continue;
      for (const Token& token : tokenize(column.column->formula, dialect)) {
        const ExposedColumn* origin = token.is_name() ? exposure.column(token.name) : nullptr;
        if (origin != nullptr && origin != &column) changed |= inherit(column, *origin, true);
      }
    }
  }
}

privacy::Decision decision_on(const Table& table, const Column& column, const Access& access) {
  if (column.decide) return column.decide(access.policy);
  return access.policy.decide(
      {table.schema + "." + table.name, column.name, column.classification.data_class});
}

// A table shows its descendants' rows, so it protects what any of them does.
void follow_descendants(Exposure& exposure, const Access& access) {
  for (const Descendant& descendant : exposure.table->descendants) {
    for (size_t i = 0; ExposedColumn& column : exposure.columns) {
      const privacy::DataClass there = descendant.classes[i++];
      const privacy::Decision decision =
          access.policy.decide({descendant.name, column.column->name, there});
      if (decision.treatment <= column.decision.treatment) continue;
      column.decision = decision;
      column.data_class = there;
    }
  }
}

// What a parent protects only for one descendant's sake does not pass to the others.
void follow_parent(Exposure& exposure, const Exposure& parent, const Access& access) {
  for (ExposedColumn& column : exposure.columns) {
    const ExposedColumn* origin = parent.column(column.column->key);
    if (origin == nullptr) continue;
    const privacy::Decision own = decision_on(*parent.table, *origin->column, access);
    if (origin->origin != nullptr || own.treatment != privacy::Treatment::kShown) {
      inherit(column, *origin, false);
    }
  }
}

// A foreign key holds the values of the column that it refers to.
void follow_keys(Exposure& exposure, Exposer& exposer) {
  if (exposure.table->foreign_keys.empty()) return;
  for (ExposedColumn& column : exposure.columns) {
    for (const Target& target : targets_of(*exposure.table, column.column->key, exposer.schema())) {
      const Exposure* other =
          may_be_protected(target, exposer) ? exposer.find(*target.table) : nullptr;
      const ExposedColumn* origin = other != nullptr ? other->column(target.key) : nullptr;
      if (origin != nullptr && origin != &column) inherit(column, *origin, false);
    }
  }
}

// To know which partition a row is in is to know something of the values that it was chosen by.
void follow_partitioning(Exposure& exposure, Dialect dialect) {
  const Table& table = *exposure.table;
  exposure.order_is_telling |= protected_in(table.divided_by, exposure, dialect) != nullptr;
  const ExposedColumn* column = protected_in(table.chosen_by, exposure, dialect);
  if (column == nullptr) return;
  exposure.is_unsafe = true;
  if (!exposure.denial.empty()) return;
  exposure.denial = fmt::format("its rows are chosen by {}, which is protected; read its parent",
                                column->column->name);
}

}  // namespace erp_bridge::sql
