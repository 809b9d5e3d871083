#include "backends/sql/exposure.h"

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/sql/usage.h"

namespace erp_bridge::sql {
namespace {

// With or without its schema.
bool is_among(std::string_view table, std::span<const std::string> entries) {
  const std::string full = ascii_lower(table);
  return std::ranges::any_of(entries, [&](const std::string& entry) {
    const std::string wanted = ascii_lower(entry);
    return full == wanted || full.ends_with("." + wanted);
  });
}

bool is_among(const TableEntry& table, std::span<const std::string> entries) {
  return !entries.empty() && (is_among(table.schema + "." + table.name, entries) ||
                              std::ranges::any_of(table.ancestors, [&](const std::string& name) {
                                return is_among(name, entries);
                              }));
}

bool is_listed(const TableEntry& table, const Access& access) {
  return is_among(table, access.allowed_tables);
}

// Returns whether that changed anything.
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

}  // namespace

bool Exposure::has_protected_column() const {
  return std::ranges::any_of(columns, &ExposedColumn::is_protected);
}

bool Exposure::is_telling(const Index& index) const {
  return std::ranges::any_of(index.columns, [&](const std::string& key) {
    const ExposedColumn* found = column(key);
    return found != nullptr && found->is_protected();
  });
}

const ExposedColumn* Exposure::column(std::string_view key) const {
  const auto found = std::ranges::find_if(
      columns, [&](const ExposedColumn& each) { return each.column->key == key; });
  return found == columns.end() ? nullptr : &*found;
}

std::string denial_of(const TableEntry& table, const Access& access) {
  if (!table.off_limits.empty()) return table.off_limits;
  if (!table.is_granted) return "the database login has no right to it";
  if (access.granted_tables && !is_among(table, *access.granted_tables)) {
    return "your role does not grant it";
  }
  if (is_listed(table, access)) return {};
  if (!table.hidden.empty()) return "it is hidden: " + table.hidden;
  return access.allowed_tables.empty() ? "" : "it is not in ALLOWED_TABLES";
}

const Exposure* Exposer::find(std::string_view schema, std::string_view name) {
  std::shared_ptr<const Table> table = schema_.find(schema, name);
  return table ? &expose(std::move(table)) : nullptr;
}

const Exposure* Exposer::find(const TableEntry& entry) {
  return find(entry.schema,
              schema_.dialect() == Dialect::kSqlite ? ascii_lower(entry.name) : entry.name);
}

const Exposure& Exposer::expose(std::shared_ptr<const Table> found) {
  for (const Exposure& known : touched_) {
    if (known.table->name == found->name && known.table->schema == found->schema) return known;
  }
  Exposure& exposure = touched_.emplace_back(Exposure{std::move(found)});
  const Table& table = *exposure.table;
  exposure.denial = denial_of(table, access_);
  exposure.is_hidden = !table.hidden.empty() && !is_listed(table, access_);
  exposure.is_unsafe = !table.off_limits.empty();
  const std::string full_name = table.schema + "." + table.name;
  exposure.columns.reserve(table.columns.size());
  for (const Column& column : table.columns) {
    const privacy::DataClass data_class = column.classification.data_class;
    const privacy::Decision decision =
        column.decide ? column.decide(access_.policy)
                      : access_.policy.decide({full_name, column.name, data_class});
    exposure.columns.push_back({&table, &column, decision, data_class});
  }
  for (const auto& each : table.parents) {
    const Exposure& parent = expose(each);
    for (ExposedColumn& column : exposure.columns) {
      if (const auto* origin = parent.column(column.column->key)) inherit(column, *origin, false);
    }
  }
  follow_formulas(exposure, schema_.dialect());
  if (table.is_view && table.off_limits.empty()) follow_view(exposure);
  exposure.order_is_telling |=
      table.stored_in_key_order && std::ranges::any_of(exposure.columns, [](const auto& column) {
        return column.column->in_primary_key && column.is_protected();
      });
  if (exposure.denial.empty() && !exposure.columns.empty() &&
      std::ranges::all_of(exposure.columns, &ExposedColumn::is_blocked)) {
    exposure.denial = "all its columns are blocked";
  }
  return exposure;
}

void Exposer::follow_view(Exposure& view) {
  ViewLineage lineage;
  try {
    const std::vector<Token> tokens = tokenize(view.table->query, schema_.dialect());
    lineage = trace_view(tokens, *this, is_listed(*view.table, access_));
    const bool has_protected = std::ranges::any_of(lineage.columns, &Lineage::is_protected);
    if (has_protected && lineage.columns.size() != view.columns.size()) {
      throw Refusal("its columns cannot be traced to their tables");
    }
  } catch (const Refusal& refusal) {
    if (view.denial.empty()) view.denial = refusal.what();
    view.is_unsafe = true;
    return;
  }
  view.order_is_telling = lineage.order_is_telling;
  for (size_t i = 0; i < std::min(lineage.columns.size(), view.columns.size()); ++i) {
    const Lineage& from = lineage.columns[i];
    if (from.origin != nullptr) inherit(view.columns[i], *from.origin, from.is_computed);
  }
}

}  // namespace erp_bridge::sql
