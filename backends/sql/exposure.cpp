#include "backends/sql/exposure.h"

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/sql/relatives.h"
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

// Whether the tracing missed nothing that the engine knows of.
bool agrees_with_engine(const ViewLineage& lineage, const Table& view, Exposer& exposer) {
  return std::ranges::all_of(view.view_sources, [&](const ViewSource& source) {
    const Exposure* table = exposer.find(source.schema, source.table);
    if (table == nullptr || table->is_unsafe) return false;
    const ExposedColumn* column = table->column(source.column);
    if (column == nullptr || !column->is_protected()) return true;
    if (!source.shown_at) return lineage.followed.contains(column);
    return *source.shown_at < lineage.columns.size() &&
           lineage.columns[*source.shown_at].is_protected();
  });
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
  exposure.columns.reserve(table.columns.size());
  for (const Column& column : table.columns) {
    exposure.columns.push_back(
        {&table, &column, decision_on(table, column, access_), column.classification.data_class});
  }
  follow_descendants(exposure, access_);
  for (const auto& parent : table.parents) follow_parent(exposure, expose(parent), access_);
  follow_keys(exposure, *this);
  follow_formulas(exposure, schema_.dialect());
  follow_partitioning(exposure, schema_.dialect());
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
    if ((has_protected && lineage.columns.size() != view.columns.size()) ||
        !agrees_with_engine(lineage, *view.table, *this)) {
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
    view.columns[i].base = from.base;
    view.columns[i].occurrence = from.occurrence;
  }
}

}  // namespace erp_bridge::sql
