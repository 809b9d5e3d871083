#include "backends/sql/sqlite/sample.h"

#include "backends/common/text.h"

namespace erp_bridge::sql::lite {

using sqlite::quote_name;

Sampler::Sampler(sqlite::Database& database, const std::string& schema, const std::string& table,
                 bool has_rowid)
    : database_(database), source_(schema + "." + quote_name(table)), regions_(1) {
  if (!has_rowid) {
    sqlite::Statement key =
        database.prepare("SELECT name FROM pragma_table_info(?, ?) WHERE pk = 1");
    key.bind(table, schema);
    if (key.step()) regions_.push_back({"ORDER BY " + quote_name(key.text(0)) + " DESC"});
    return;
  }
  regions_.push_back({"ORDER BY _rowid_ DESC"});
  constexpr int kParts = 6;
  const int64_t first = database.integer_of("SELECT min(_rowid_) FROM " + source_);
  const int64_t step =
      database.integer_of("SELECT max(_rowid_) FROM " + source_) / kParts - first / kParts;
  for (int64_t i = 1, start = first; i < kParts && step * 2 > int64_t{privacy::kSampleSize}; ++i) {
    start += step;
    regions_.push_back({fmt::format("WHERE _rowid_ >= {}", start), kRowsSearchedForSample / kParts,
                        privacy::kSampleSize / 2 / (kParts - 1)});
  }
}

Sample Sampler::of(const Column& column) const {
  Sample sample;
  for (const Region& region : regions_) {
    sqlite::Statement rows = database_.prepare(fmt::format(
        "SELECT substr(v, 1, {}), typeof(v) FROM (SELECT {} AS v FROM {} NOT INDEXED {} LIMIT {}) "
        "WHERE v <> '' LIMIT {}",
        kLongestSampledValue, quote_name(column.name), source_, region.clause, region.rows,
        region.values));
    while (rows.step()) {
      const std::string_view value = rows.text(0);
      // Some programs store text as a BLOB.
      const auto is_control = [](char c) { return c >= '\0' && c < '\t'; };
      if (rows.text(1) == "blob" && std::ranges::any_of(value, is_control)) continue;
      sample.values.emplace_back(value);
      sample.has_words |= rows.text(1) == "text" && std::ranges::any_of(value, is_letter);
    }
  }
  return sample;
}

}  // namespace erp_bridge::sql::lite
