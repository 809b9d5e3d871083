#include "backends/sql/postgres/table.h"

#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/privacy/subject.h"
#include "backends/sql/postgres/own_code.h"
#include "backends/sql/postgres/sample.h"
#include "backends/sql/refusals.h"

namespace erp_bridge::sql::pg {
namespace {

using privacy::DataClass;
using privacy::ValueKind;
using sqlite::quote_name;

constexpr std::string_view kViewQuery = "SELECT pg_catalog.pg_get_viewdef({}::oid)";

constexpr std::string_view kColumns = R"(
  SELECT a.attname, format_type(a.atttypid, a.atttypmod), NOT a.attnotnull,
         CASE t.typname WHEN 'bytea' THEN 'b' WHEN 'uuid' THEN 'u' ELSE t.typcategory::text END,
         col_description(a.attrelid, a.attnum),
         CASE WHEN a.attgenerated <> '' THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
                                              WHERE adrelid = a.attrelid AND adnum = a.attnum) END,
         EXISTS (SELECT FROM pg_constraint
                 WHERE conrelid = a.attrelid AND contype = 'p' AND a.attnum = ANY (conkey)),
         has_column_privilege(a.attrelid, a.attnum, 'SELECT')
  FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
  WHERE a.attrelid = {0} AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum)";

constexpr std::string_view kForeignKeys = R"(
  SELECT k.place, n.nspname, r.relname,
         (SELECT attname FROM pg_attribute WHERE attrelid = c.conrelid AND attnum = k.own),
         (SELECT attname FROM pg_attribute WHERE attrelid = c.confrelid AND attnum = k.other)
  FROM pg_constraint c JOIN pg_class r ON r.oid = c.confrelid
  JOIN pg_namespace n ON n.oid = r.relnamespace,
  unnest(c.conkey, c.confkey) WITH ORDINALITY k(own, other, place)
  WHERE c.conrelid = {0} AND c.contype = 'f' AND c.conparentid = 0 ORDER BY c.oid, k.place)";

constexpr std::string_view kIndexes = R"(
  WITH RECURSIVE parts(id) AS (
    SELECT {0}::oid UNION SELECT inhrelid FROM pg_inherits JOIN parts ON inhparent = id)
  SELECT DISTINCT substring(pg_get_indexdef(indexrelid) FROM ' USING .*')
  FROM pg_index WHERE indrelid = ANY (ARRAY(SELECT id FROM parts)))";

// A child table is partitioned by hand with checks on the columns that it inherits.
constexpr std::string_view kPartitioning = R"(
  WITH RECURSIVE parts(id) AS (
    SELECT {0}::oid UNION SELECT inhrelid FROM pg_inherits JOIN parts ON inhparent = id),
  checked AS (
    SELECT DISTINCT id = {0} AS is_own, quote_ident(attname) AS name
    FROM pg_constraint JOIN parts ON conrelid = id
    JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
    WHERE contype = 'c' AND coninhcount = 0 AND attinhcount > 0
      AND conrelid = ANY (ARRAY(SELECT id FROM parts)))
  SELECT concat_ws(' ', pg_get_partition_constraintdef({0}),
                   (SELECT string_agg(name, ' ') FROM checked WHERE is_own)),
         concat_ws(' ', (SELECT string_agg(DISTINCT pg_get_partkeydef(id), ' ') FROM parts),
                   (SELECT string_agg(name, ' ') FROM checked WHERE NOT is_own)))";

constexpr std::string_view kViewSources = R"(
  SELECT n.nspname, c.relname, a.attname
  FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
  JOIN pg_class c ON d.refclassid = 'pg_class'::regclass AND c.oid = d.refobjid
  JOIN pg_namespace n ON n.oid = c.relnamespace
  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid
  WHERE r.ev_class = {0} AND r.ev_type = '1' AND c.oid <> {0} AND c.relkind <> 'c')";

// A view may be slow to give its first row, so its tables are sampled instead where they can be.
constexpr std::string_view kNeedsSample = R"(
  SELECT relkind <> 'v' OR EXISTS (
    SELECT FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
    WHERE r.ev_class = c.oid AND d.refclassid = 'pg_class'::regclass
      AND NOT has_table_privilege(d.refobjid, 'SELECT'))
  FROM pg_class c WHERE c.oid = {0})";

// Ends the transaction and throws SchemaChanged if the name now means another table, or none.
std::string next_shape(const TableEntry& table, Transaction& transaction) {
  try {
    const Rows rows = transaction.next();
    std::string shape;
    for (int i = 0; i < rows.columns(); ++i) {
      if (libpq().PQftable(rows.handle(), i) != table.id) {
        transaction.finish();
        throw SchemaChanged();
      }
      const std::array<uint32_t, 2> numbers = {
          libpq().PQftype(rows.handle(), i),
          static_cast<uint32_t>(libpq().PQftablecol(rows.handle(), i))};
      shape.append(libpq().PQfname(rows.handle(), i)).push_back('\0');
      shape.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
    }
    return shape;
  } catch (const ServerError& error) {
    if (error.state.starts_with("42") || error.state == "3F000") throw SchemaChanged();
    throw;
  }
}

void add_keys(Table& table, const Rows& keys, const Rows& indexes) {
  for (int i = 0; i < keys.size(); ++i) {
    if (keys.integer(i, 0) == 1) {
      table.foreign_keys.push_back(
          {.schema = std::string(keys.text(i, 1)), .table = std::string(keys.text(i, 2))});
    }
    table.foreign_keys.back().columns.emplace_back(keys.text(i, 3));
    table.foreign_keys.back().references.emplace_back(keys.text(i, 4));
  }
  for (int i = 0; i < indexes.size(); ++i) {
    Index& index = table.indexes.emplace_back();
    for (Token& token : tokenize(indexes.text(i, 0), Dialect::kPostgres)) {
      if (token.is_name()) index.columns.push_back(std::move(token.name));
    }
  }
}

// A function's body could read anything. The server knows which operators and casts a view uses.
void check_view(Table& view, const UnsafeNames& unsafe, bool calls_own_code) {
  try {
    read_syntax(view.query, {unsafe.functions, unsafe.fields});
  } catch (const Refusal&) {
    calls_own_code = true;
  }
  if (calls_own_code) {
    view.off_limits = "it calls a function that is not allowed, which could read protected values";
  }
}

// Sampling leaves out those that the login may not read, and those that are `unsafe` to cast.
std::vector<SampledColumn> sampled_columns(const Rows& columns, const Rows& unsafe) {
  std::vector<SampledColumn> sampled;
  for (int i = 0; i < columns.size(); ++i) {
    sampled.push_back({columns.text(i, 0), columns.text(i, 3).front(), columns.flag(i, 7)});
    for (int j = 0; j < unsafe.size(); ++j) {
      sampled.back().is_readable &= unsafe.text(j, 0) != sampled.back().name;
    }
  }
  return sampled;
}

privacy::Subject subject_of(std::string_view table, const std::vector<SampledColumn>& columns,
                            const std::vector<Sample>& samples) {
  std::vector<privacy::ColumnEvidence> evidence;
  evidence.reserve(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    evidence.push_back({table, columns[i].name, samples[i], columns[i].kind()});
  }
  return privacy::subject_of_table(table, evidence);
}

void classify(Column& column, std::string_view table, const SampledColumn& sampled,
              const Sample& values, const Table* before,
              std::optional<privacy::Subject> subject = std::nullopt) {
  classify_column(column, {table, column.name, values, sampled.kind(), subject}, before);
  privacy::Classification of_parts = classify_parts(table, sampled, values);
  if (of_parts.data_class == DataClass::kSecret ||
      column.classification.data_class == DataClass::kOrdinary) {
    column.classification = std::move(of_parts);
  }
}

// A child's few rows may be missing from its parent's sample. Partitions are alike but for a name.
void add_descendants(Table& table, std::span<const TableEntry* const> descendants,
                     std::span<const SampledColumn> columns, const std::vector<Sample>& samples,
                     Connection& connection, const Deadline& deadline) {
  constexpr int kMostSampled = 32;
  for (int sampled = 0; const TableEntry* entry : descendants) {
    std::vector<Sample> own;
    try {
      if (!entry->is_partition && entry->is_granted && ++sampled <= kMostSampled) {
        own = sample(*entry, columns, connection, deadline);
      }
    } catch (const ServerError& error) {
      if (error.state != "42501") throw;  // the login may read it only through its parent
    }
    Descendant& descendant =
        table.descendants.emplace_back(Descendant{entry->schema + "." + entry->name});
    for (size_t i = 0; i < columns.size(); ++i) {
      Column column{.name = std::string(columns[i].name)};
      classify(column, entry->name, columns[i], own.empty() ? Sample() : own[i], nullptr);
      // Without values, a switch such as `email` would pass for a detail. The parent has them.
      if (own.empty() && column.classification.data_class != DataClass::kOrdinary) {
        classify(column, entry->name, columns[i], samples[i], nullptr);
      }
      descendant.classes.push_back(column.classification.data_class);
    }
  }
}

}  // namespace

std::string qualified(const TableEntry& table) {
  return quote_name(table.schema) + "." + quote_name(table.name);
}

KnownTable read_table(const TableEntry& entry, const Table* before, const UnsafeNames& unsafe,
                      std::span<const TableEntry* const> descendants, Connection& connection,
                      const Deadline& deadline) {
  const auto start = std::chrono::steady_clock::now();
  KnownTable table{{entry}};
  Transaction transaction(connection, deadline);
  if (entry.is_granted) transaction.add_description("TABLE " + qualified(entry));
  for (const std::string_view query :
       {kColumns, kForeignKeys, kIndexes, kViewQuery, kNeedsSample, kPartitioning}) {
    transaction.add(fmt::format(fmt::runtime(query), entry.id));
  }
  const bool may_have_casts = !unsafe.types.empty();
  if (may_have_casts) transaction.add(columns_with_own_casts(entry.id));
  if (entry.is_view) transaction.add(own_calls_of_view(entry.id));
  if (entry.is_view) transaction.add(fmt::format(kViewSources, entry.id));
  transaction.send();
  if (entry.is_granted) table.shape = next_shape(entry, transaction);
  const Rows columns = transaction.next();
  const Rows keys = transaction.next();
  add_keys(table, keys, transaction.next());
  table.query = transaction.next().text(0, 0);
  const Rows needs_sample = transaction.next();
  const Rows partitioning = transaction.next();
  table.chosen_by = partitioning.text(0, 0);
  table.divided_by = partitioning.text(0, 1);
  const std::vector<SampledColumn> sampled =
      sampled_columns(columns, may_have_casts ? transaction.next() : Rows(nullptr));
  const bool calls_own_code = entry.is_view && transaction.next().size() > 0;
  const Rows sources = entry.is_view ? transaction.next() : Rows(nullptr);
  for (int i = 0; i < sources.size(); ++i) {
    table.view_sources.push_back({std::string(sources.text(i, 0)), std::string(sources.text(i, 1)),
                                  std::string(sources.text(i, 2))});
  }
  transaction.finish();
  if (needs_sample.size() == 0) throw SchemaChanged();
  if (table.query.ends_with(';')) table.query.pop_back();
  if (entry.is_view) check_view(table, unsafe, calls_own_code);

  table.columns.resize(static_cast<size_t>(columns.size()));
  std::vector<Sample> samples(table.columns.size());
  const bool is_sampled = entry.is_granted && table.off_limits.empty() && needs_sample.flag(0, 0);
  try {
    if (is_sampled) samples = sample(table, sampled, connection, deadline);
    add_descendants(table, descendants, sampled, samples, connection, deadline);
  } catch (const ServerError& error) {
    if (error.state == "42703" || error.state == "42P01") throw SchemaChanged();
    table.off_limits = fmt::format("PostgreSQL cannot read it: {}", without_values(error.what()));
  }
  const privacy::Subject subject = subject_of(entry.name, sampled, samples);
  bool has_empty_column = false;
  for (int i = 0; Column& column : table.columns) {
    const std::string name(columns.text(i, 0));
    column = {name,
              name,
              std::string(columns.text(i, 1)),
              std::string(columns.text(i, 4)),
              std::string(columns.text(i, 5)),
              columns.flag(i, 2),
              columns.flag(i, 6)};
    const auto& values = samples[static_cast<size_t>(i)];
    const SampledColumn& each = sampled[static_cast<size_t>(i)];
    classify(column, entry.name, each, values, before, subject);
    if (entry.is_granted && !each.is_readable) {
      column.classification = {DataClass::kSecret,
                               columns.flag(i, 7)
                                   ? "its type has a cast that calls the database's own function"
                                   : "the login has no right to it"};
    }
    has_empty_column |= is_sampled && each.kind() == ValueKind::kText && values.empty();
    ++i;
  }
  // The server does not say when data changes. Only an empty column is likely to change its class.
  table.expiry = next_sampling(start) + std::chrono::seconds(has_empty_column ? 0 : 5);
  return table;
}

void add_proof(const KnownTable& table, Transaction& transaction) {
  if (table.is_granted) transaction.add_description("TABLE " + qualified(table));
  if (table.is_view) transaction.add(fmt::format(kViewQuery, table.id));
}

void check_proof(const KnownTable& table, Transaction& transaction) {
  bool holds = !table.is_granted || next_shape(table, transaction) == table.shape;
  if (table.is_view) holds &= transaction.next().text(0, 0) == table.query + ";";
  if (holds) return;
  transaction.finish();
  throw SchemaChanged();
}

}  // namespace erp_bridge::sql::pg
