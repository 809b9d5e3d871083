#include "backends/sql/overview.h"

#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/sql/refusals.h"

namespace erp_bridge::sql {
namespace {

using Level = Finding::Level;

std::string scrubbed(std::string_view description, const Access& access) {
  constexpr size_t kLongest = 500;
  std::string text(description);
  access.policy.scrub(text);
  return excerpt(text, kLongest);
}

// Only a view has to be looked into for this.
bool is_readable(const TableEntry& entry, Schema& schema, const Access& access) {
  if (!denial_of(entry, access).empty()) return false;
  if (!entry.is_view) return true;
  Exposer exposer(schema, access);
  const Exposure* view = exposer.find(entry);
  return view != nullptr && view->denial.empty();
}

const TableEntry* entry_named(std::string_view name, Schema& schema) {
  std::string bare(name);
  std::erase_if(bare,
                [](char c) { return std::string_view("\"`[]").find(c) != std::string_view::npos; });
  const TableEntry* close = nullptr;
  for (const TableEntry& entry : schema.list()) {
    const std::string full = entry.schema + "." + entry.name;
    if (entry.label == name || entry.label == bare || full == bare) return &entry;
    if (ascii_lower(entry.label) == ascii_lower(bare) || ascii_lower(full) == ascii_lower(bare))
      close = &entry;
  }
  return close;
}

void add_references(TableDetails& details, const Table& table, Schema& schema,
                    const Access& access) {
  for (const ForeignKey& key : table.foreign_keys) {
    const TableEntry* target = entry_named(key.schema + "." + key.table, schema);
    if (target == nullptr || !denial_of(*target, access).empty()) continue;
    details.foreign_keys.push_back({key.columns, target->label, key.references});
  }
}

std::string reason_for(const ExposedColumn& column) {
  if (column.origin != nullptr) return "it is made from " + column.origin->label();
  if (!column.decision.setting.empty())
    return fmt::format("it is named in {}", column.decision.setting);
  return column.column->classification.reason;
}

void add_findings(std::vector<Finding>& findings, const Exposure& table) {
  if (!table.denial.empty()) {
    findings.push_back({Level::kNote, fmt::format("{} cannot be read, because {}",
                                                  table.table->label, table.denial)});
    return;
  }
  std::vector<std::string_view> ordinary;
  for (const ExposedColumn& column : table.columns) {
    if (column.data_class == privacy::DataClass::kOrdinary && column.decision.setting.empty()) {
      ordinary.push_back(column.column->name);
      continue;
    }
    findings.push_back({Level::kNote, fmt::format("{} is {}: class {}, because {}", column.label(),
                                                  name_of(column.decision.treatment),
                                                  name_of(column.data_class), reason_for(column))});
  }
  if (ordinary.empty()) return;
  findings.push_back(
      {Level::kNote, fmt::format("{}, shown as ordinary: {}", table.table->label, join(ordinary))});
}

}  // namespace

TableSummaries list_tables(Database& database, const Access& access, const Deadline& deadline,
                           int64_t offset, int64_t limit) {
  TableSummaries result;
  database.inspect(deadline, [&](Schema& schema) {
    result = {};
    std::vector<const TableEntry*> page;
    for (const TableEntry& entry : schema.list()) {
      if (entry.is_partition || !is_readable(entry, schema, access)) continue;
      if (result.total++ >= offset && std::ssize(page) < limit) page.push_back(&entry);
    }
    const std::vector<std::optional<RowCount>> counts = schema.count_rows(page);
    for (size_t i = 0; i < page.size(); ++i) {
      TableSummary& table = result.tables.emplace_back(TableSummary{
          .name = page[i]->label, .description = scrubbed(page[i]->description, access)});
      if (page[i]->is_view) table.is_view = true;
      if (counts[i]) table.row_count = counts[i]->rows;
      if (counts[i] && counts[i]->is_estimate) table.row_count_is_estimate = true;
    }
  });
  return result;
}

TableDetails describe_table(Database& database, const Access& access, const Deadline& deadline,
                            std::string_view name) {
  TableDetails details;
  database.inspect(deadline, [&](Schema& schema) {
    Exposer exposer(schema, access);
    const TableEntry* entry = entry_named(trim(name), schema);
    const Exposure* exposure = entry != nullptr ? exposer.find(*entry) : nullptr;
    if (exposure == nullptr) throw unknown_table(name, exposer);
    if (!exposure->denial.empty()) throw denied_table(*exposure);
    const Table& table = *exposure->table;
    details = {.name = table.label,
               .description = scrubbed(entry->description, access),
               .sample_query = fmt::format("SELECT * FROM {}.{}", sqlite::quote_name(table.schema),
                                           sqlite::quote_name(table.name))};
    for (const ExposedColumn& exposed : exposure->columns) {
      const Column& column = *exposed.column;
      ColumnSummary& summary =
          details.columns.emplace_back(ColumnSummary{column.name, column.type, column.nullable});
      if (exposed.is_protected()) summary.protection = exposed.decision.treatment;
      if (!column.description.empty()) summary.description = scrubbed(column.description, access);
      if (column.in_primary_key) details.primary_key.push_back(column.name);
    }
    add_references(details, table, schema, access);
  });
  return details;
}

std::vector<Finding> protection_findings(Database& database, const Access& access,
                                         const Deadline& deadline) {
  std::vector<Finding> findings;
  database.inspect(deadline, [&](Schema& schema) {
    findings.clear();
    for (const std::string& wanted : access.allowed_tables) {
      const Access only_this{access.policy, {&wanted, 1}};
      if (std::ranges::none_of(schema.list(), [&](const auto& entry) {
            return denial_of(entry, only_this).empty();
          })) {
        findings.push_back(
            {Level::kWarning,
             fmt::format("ALLOWED_TABLES names '{}', but no such table can be read.", wanted)});
      }
    }
    for (const TableEntry& entry : schema.list()) {
      Exposer exposer(schema, access);
      if (const Exposure* table = entry.is_partition ? nullptr : exposer.find(entry))
        add_findings(findings, *table);
    }
  });
  return findings;
}

}  // namespace erp_bridge::sql
