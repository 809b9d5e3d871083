#include "backends/sql/sqlite/catalog.h"

#include <sqlite3.h>

#include <deque>

#include "backends/common/text.h"
#include "backends/privacy/subject.h"
#include "backends/sql/sqlite/definition.h"
#include "backends/sql/sqlite/sample.h"

namespace erp_bridge::sql::lite {
namespace {

using privacy::ValueKind;
using sqlite::quote_name;

// What callers know the files as.
constexpr std::string_view kSchema = "main";

ValueKind kind_of(std::string_view declared_type) {
  const std::string type = ascii_lower(declared_type);
  const auto has = [&](auto... parts) { return (... || (type.find(parts) != std::string::npos)); };
  if (has("bool")) return ValueKind::kBoolean;
  if (has("date", "time")) return ValueKind::kDate;
  if (has("char", "text", "clob")) return ValueKind::kText;
  if (has("int", "real", "floa", "doub", "num", "dec")) return ValueKind::kNumber;
  return has("blob") ? ValueKind::kBinary : ValueKind::kUnknown;
}

void read_indexes(sqlite::Database& database, const std::string& schema, Table& table) {
  sqlite::Statement indexes = database.prepare(fmt::format(
      "SELECT name, rootpage, sql FROM {}.sqlite_schema WHERE type = 'index' AND tbl_name = ? "
      "COLLATE NOCASE",
      schema));
  sqlite::Statement columns = database.prepare("SELECT lower(name) FROM pragma_index_info(?, ?)");
  for (indexes.bind(table.name); indexes.step();) {
    Index& index = table.indexes.emplace_back(Index{indexes.integer(1)});
    for (columns.bind(indexes.text(0), schema); columns.step();) {
      index.columns.emplace_back(columns.text(0));
    }
    for (const Token& token : tokenize(indexes.text(2), Dialect::kSqlite)) {
      if (token.is_name()) index.columns.push_back(token.name);
    }
  }
}

void read_foreign_keys(sqlite::Database& database, const std::string& schema, Table& table) {
  sqlite::Statement keys = database.prepare(
      R"(SELECT seq, "table", "from", coalesce("to", (SELECT name FROM pragma_table_info(k."table", ?2)
         WHERE pk = k.seq + 1)) FROM pragma_foreign_key_list(?1, ?2) k ORDER BY id DESC, seq)");
  for (keys.bind(table.name, schema); keys.step();) {
    if (keys.integer(0) == 0) {
      table.foreign_keys.push_back(
          {.schema = std::string(kSchema), .table = std::string(keys.text(1))});
    }
    table.foreign_keys.back().columns.emplace_back(keys.text(2));
    table.foreign_keys.back().references.emplace_back(keys.text(3));
  }
}

}  // namespace

Catalog::Catalog(Connection& connection) : fingerprint_(connection.fingerprint()) {
  for (size_t file = 0; file < connection.files().size(); ++file) read_file(file, connection);
}

void Catalog::read_file(size_t file, Connection& connection) {
  const SqliteFile& source = connection.files()[file];
  sqlite::Statement rows = connection.database().prepare(fmt::format(
      R"(WITH kinds AS MATERIALIZED (SELECT name, type, wr FROM pragma_table_list WHERE schema = '{0}')
         SELECT s.name, k.type, k.wr, s.rootpage, s.sql FROM {0}.sqlite_schema s CROSS JOIN kinds k
         USING (name) WHERE s.type IN ('table', 'view') ORDER BY s.name COLLATE NOCASE)",
      schema_of_file(file)));
  while (rows.step()) {
    const std::string name(rows.text(0));
    const std::string key = ascii_lower(name);
    if (key.starts_with("sqlite_") || slots_.contains(key)) continue;
    const DeclaredTable* declared = source.declaration_of(name);
    if (declared == nullptr && !source.declared.empty()) continue;
    slots_[key] = {entries_.size(), file, std::string(rows.text(4)), rows.integer(2) == 0,
                   declared};
    const bool is_view = rows.text(1) == "view";
    entries_.push_back({
        .schema = std::string(kSchema),
        .name = name,
        .label = name,
        .description = declared != nullptr ? declared->description : description_in(rows.text(4)),
        .off_limits = is_view || rows.text(1) == "table"
                          ? ""
                          : "it is a virtual table or a part of one, such as a search index, "
                            "which can repeat protected text",
        .hidden = declared != nullptr ? "" : privacy::why_hidden(name).value_or(""),
        .id = rows.integer(3),
        .is_view = is_view,
    });
  }
}

const Catalog::Slot& Catalog::slot_of(const TableEntry& table) const {
  return slots_.at(ascii_lower(table.name));
}

std::shared_ptr<const Table> Catalog::find(std::string_view name, Connection& connection) {
  const auto found = slots_.find(name);
  if (found == slots_.end()) return nullptr;
  Slot& slot = found->second;
  const uint64_t version = data_version_;
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Table> before = slot.table;
  if (before && slot.sampled_version == version) return before;
  const auto start = std::chrono::steady_clock::now();
  if (before && start < slot.next_sampling) return before;
  lock.unlock();
  auto table = std::make_shared<const Table>(read_table(slot, before.get(), connection));
  lock.lock();
  slot.sampled_version = version;
  slot.next_sampling = next_sampling(start);
  return slot.table = std::move(table);
}

Table Catalog::read_table(const Slot& slot, const Table* before, Connection& connection) const {
  Table table{entries_[slot.entry]};
  if (!table.off_limits.empty()) return table;
  const std::string schema = schema_of_file(slot.file);
  sqlite::Database& database = connection.database();
  connection.allow_quoted_strings(true);  // as older views have them
  try {
    sqlite::Statement columns =
        database.prepare(R"(SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?, ?))");
    for (columns.bind(table.name, schema); columns.step();) {
      table.columns.push_back({.name = std::string(columns.text(0)),
                               .key = ascii_lower(columns.text(0)),
                               .type = std::string(columns.text(1)),
                               .nullable = columns.integer(2) == 0 && columns.integer(3) == 0,
                               .in_primary_key = columns.integer(3) > 0});
    }
    read_definition(slot.definition, table);
    read_indexes(database, schema, table);
    read_foreign_keys(database, schema, table);
    // A view's tables are sampled instead: it may be slow to give its first row.
    std::optional<Sampler> sampler;
    if (table.is_view) {
      read_view_sources(database, schema + "." + quote_name(table.name), table);
    } else if (slot.declared == nullptr) {
      sampler.emplace(database, schema, table.name, slot.has_rowid);
    }
    std::deque<Sample> samples;
    std::vector<privacy::ColumnEvidence> evidence;
    for (size_t i = 0; Column& column : table.columns) {
      table.stored_in_key_order |=
          column.in_primary_key && (!slot.has_rowid || ascii_lower(column.type) == "integer");
      if (slot.declared != nullptr) {
        const Column& declared = slot.declared->columns.at(i++);
        column.description = declared.description;
        column.classification = declared.classification;
        column.decide = declared.decide;
        continue;
      }
      const Sample& sample = samples.emplace_back(sampler ? sampler->of(column) : Sample());
      // SQLite stores any value in any column.
      const ValueKind kind = sample.has_words ? ValueKind::kText : kind_of(column.type);
      evidence.push_back({table.name, column.name, sample.values, kind});
    }
    const privacy::Subject subject = privacy::subject_of_table(table.name, evidence);
    for (size_t i = 0; i < evidence.size(); ++i) {
      evidence[i].subject = subject;
      classify_column(table.columns[i], evidence[i], before);
    }
  } catch (const sqlite::Failure& failure) {
    if (failure.code != SQLITE_ERROR) throw;
    table.off_limits = "SQLite cannot read it: its definition needs something that is missing";
  }
  return table;
}

std::optional<RowCount> Catalog::count_rows(const TableEntry& table, bool is_hurried,
                                            Connection& connection) const {
  const int64_t most_counted = is_hurried ? 10'000 : 1'000'000;
  if (table.is_view) return std::nullopt;
  const Slot& slot = slot_of(table);
  sqlite::Database& database = connection.database();
  const std::string source = schema_of_file(slot.file) + "." + quote_name(table.name);
  const int64_t span =
      !slot.has_rowid
          ? INT64_MAX
          : database.integer_of(fmt::format(
                "SELECT (SELECT max(_rowid_) FROM {0}) - (SELECT min(_rowid_) FROM {0}) + 1",
                source));
  // Keys with gaps say little of the size, so a large span is believed only past the most counted.
  const bool is_large =
      span > most_counted && database.integer_of(fmt::format("SELECT 1 FROM {} LIMIT 1 OFFSET {}",
                                                             source, most_counted)) == 1;
  if (!is_large) return RowCount{database.integer_of("SELECT count(*) FROM " + source)};
  return slot.has_rowid ? std::optional(RowCount{span, true}) : std::nullopt;
}

}  // namespace erp_bridge::sql::lite
