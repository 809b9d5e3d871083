#include "backends/sql/postgres/sample.h"

#include <map>

#include "backends/common/json_reader.h"
#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/sql/postgres/table.h"

namespace erp_bridge::sql::pg {
namespace {

using privacy::DataClass;
using privacy::ValueKind;

// The pages of a table with all its parts, and of the largest part; and whether it has places to
// pick rows from, which the login may use.
constexpr std::string_view kPages = R"(
  WITH RECURSIVE parts(id) AS (
    SELECT {0}::oid UNION SELECT inhrelid FROM pg_inherits JOIN parts ON inhparent = id)
  SELECT sum(pages), max(pages), (SELECT relkind IN ('r', 'p', 'm') AND has_table_privilege(oid, 'SELECT')
                                  FROM pg_class WHERE oid = {0})
  FROM (SELECT pg_relation_size(id) / current_setting('block_size')::int AS pages FROM parts) p)";

bool has_parts(const SampledColumn& column) {
  return column.category == 'A' || column.category == 'C';
}

// Of the value `v`; empty if its type cannot hold a personal detail that content would show.
std::string as_text(const SampledColumn& column) {
  constexpr int kMostElements = 10;
  if (has_parts(column)) {
    return fmt::format("left(to_jsonb({})::text, {})",
                       column.category == 'A' ? fmt::format("v[:{}]", kMostElements) : "v",
                       kMostElements * kLongestSampledValue);
  }
  if (column.category == 'b') {
    return fmt::format("encode(substr(v, 1, {}), 'escape')", kLongestSampledValue);
  }
  if (column.kind() > ValueKind::kNumber) return {};
  return fmt::format("left(v::text, {})", kLongestSampledValue);
}

struct Region {
  std::string rows;   // follows the table's name
  std::string order;  // of `place`
};

std::vector<Region> regions_of(const TableEntry& table, Connection& connection,
                               const Deadline& deadline) {
  constexpr int64_t kPagesSearched = 32;
  Transaction transaction(connection, deadline);
  transaction.add(fmt::format(kPages, table.id));
  transaction.send();
  const Rows size = transaction.next();
  transaction.finish();
  const int64_t pages = size.integer(0, 0);
  if (pages == 0 || !size.flag(0, 2)) return {{}};
  const double percent = std::min(100.0, 200.0 * kPagesSearched / static_cast<double>(pages));
  return {
      {},
      {fmt::format("WHERE ctid >= '({},0)'",
                   std::max<int64_t>(0, size.integer(0, 1) - kPagesSearched)),
       "place DESC"},
      {fmt::format("TABLESAMPLE SYSTEM ({}) REPEATABLE (0)", percent), "hashtext(place::text)"}};
}

void collect(JsonView value, const std::string& name, std::map<std::string, Sample>& parts) {
  if (value.is_object()) {
    for (const auto& [key, member] : value.members()) collect(member, std::string(key), parts);
  } else if (value.is_array()) {
    for (const JsonView element : value.elements()) collect(element, name, parts);
  } else if (!value.is_null() && !value.is_boolean()) {
    parts[name].push_back(value.is_string() ? std::string(value.string()) : value.dump());
  }
}

}  // namespace

ValueKind SampledColumn::kind() const {
  switch (category) {
    case 'S': return ValueKind::kText;
    case 'N': return ValueKind::kNumber;
    case 'D':
    case 'T': return ValueKind::kDate;
    case 'B': return ValueKind::kBoolean;
    case 'b':
    case 'u': return ValueKind::kBinary;
    default: return ValueKind::kUnknown;
  }
}

std::vector<Sample> sample(const TableEntry& table, std::span<const SampledColumn> columns,
                           Connection& connection, const Deadline& deadline) {
  const std::vector<Region> regions = regions_of(table, connection, deadline);
  const size_t wanted = privacy::kSampleSize / (regions.size() > 1 ? 2 : 1);
  std::vector<Sample> samples(columns.size());
  std::vector<size_t> asked;
  Transaction transaction(connection, deadline);
  transaction.set("max_parallel_workers_per_gather = 0");
  transaction.set("synchronize_seqscans = off");
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string text = as_text(columns[i]);
    if (!columns[i].is_readable || text.empty()) continue;
    std::vector<std::string> parts;
    parts.reserve(regions.size());
    for (const auto& [rows, order] : regions) {
      parts.push_back(fmt::format(
          "(SELECT {0} FROM (SELECT * FROM (SELECT {1} AS v{2} FROM {3} {4} LIMIT {5}) s "
          "WHERE num_nonnulls(v) = 1 {6} OFFSET 0) s WHERE {0} NOT IN ('', '[]') LIMIT {7})",
          text, sqlite::quote_name(columns[i].name), order.empty() ? "" : ", ctid AS place",
          qualified(table), rows, kRowsSearchedForSample, order.empty() ? "" : "ORDER BY " + order,
          wanted));
    }
    transaction.add(join(parts, " UNION ALL "));
    asked.push_back(i);
  }
  transaction.send();
  for (const size_t i : asked) {
    const Rows rows = transaction.next();
    for (int row = 0; row < rows.size(); ++row) samples[i].emplace_back(rows.text(row, 0));
  }
  transaction.finish();
  return samples;
}

privacy::Classification classify_parts(std::string_view table, const SampledColumn& column,
                                       const Sample& values) {
  if (!has_parts(column)) return {};
  std::map<std::string, Sample> parts;
  for (const std::string& value : values) {
    // One that was cut short is no longer JSON.
    if (const auto json = JsonDocument::try_parse(value)) collect(json->root(), "", parts);
  }
  privacy::Classification found;
  for (const auto& [name, part] : parts) {
    privacy::Classification each =
        privacy::classify({table, name.empty() ? column.name : name, part});
    if (each.data_class == DataClass::kOrdinary) continue;
    if (!name.empty()) {
      each.reason = fmt::format("it has a field of class {}", name_of(each.data_class));
      // The hint in another class's mask could come from any of the fields.
      if (each.data_class != DataClass::kSecret && each.data_class != DataClass::kCustomerName) {
        each.data_class = DataClass::kPersonalNote;
      }
    }
    if (found.data_class == DataClass::kOrdinary || each.data_class < found.data_class) {
      found = std::move(each);
    }
  }
  return found;
}

}  // namespace erp_bridge::sql::pg
