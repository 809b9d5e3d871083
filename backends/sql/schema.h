#pragma once

// What a database holds, whoever asks. exposure.h says what one caller may see of it.

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/privacy/classifier.h"
#include "backends/privacy/policy.h"
#include "backends/sql/tokens.h"

namespace erp_bridge::sql {

struct Column {
  std::string name;
  std::string key;  // the name as Token::name has it
  std::string type;
  std::string description;
  std::string formula;  // of a generated column
  bool nullable = true;
  bool in_primary_key = false;
  privacy::Classification classification;
  // For a copy of something that the policy knows by another name.
  std::function<privacy::Decision(const privacy::Policy&)> decide;
};

struct ForeignKey {
  std::vector<std::string> columns;
  std::string schema;
  std::string table;
  std::vector<std::string> references;
};

struct Index {
  int64_t root_page = 0;             // SQLite only
  std::vector<std::string> columns;  // keys of all that it orders or filters by
};

// What is known of a table or view without looking into it.
struct TableEntry {
  std::string schema;
  std::string name;
  std::string label;  // with the schema, where a query needs that
  std::string description;
  std::string off_limits;              // why nobody may read it; completes "because …"
  std::string hidden;                  // why its name, or an ancestor's, hides it by default
  std::vector<std::string> ancestors;  // schema.name of each table that it is a part of
  int64_t id = 0;                      // its root page, or its OID
  bool is_view = false;
  bool is_partition = false;
  bool is_granted = true;  // to the login
};

// A partition or child, whose rows its ancestor shows.
struct Descendant {
  std::string name;                         // with its schema
  std::vector<privacy::DataClass> classes;  // that the ancestor's columns have there
};

// A column that the engine itself says a view reads. Names are as Token::name has them.
struct ViewSource {
  std::string schema;
  std::string table;
  std::string column;
  std::optional<size_t> shown_at;  // the view's column that it is, where the engine says so
};

struct Table : TableEntry {
  std::vector<Column> columns;
  std::vector<ForeignKey> foreign_keys;
  std::vector<Index> indexes;
  std::string query;  // a view's SELECT
  bool stored_in_key_order = false;
  std::vector<std::shared_ptr<const Table>> parents;
  std::vector<Descendant> descendants;
  std::vector<ViewSource> view_sources;
  // SQL that names the columns which decide that a row is here and not in a sibling, and those
  // which decide the descendant that it is in.
  std::string chosen_by;
  std::string divided_by;
};

struct RowCount {
  int64_t rows = 0;
  bool is_estimate = false;
};

// A database's tables, through one borrowed connection. Every method may throw Error.
class Schema {
 public:
  virtual ~Schema() = default;

  virtual Dialect dialect() const = 0;
  virtual std::span<const TableEntry> list() = 0;

  // With its columns classified; null if there is none. Names are as Token::name has them, and
  // `schema` may be empty.
  virtual std::shared_ptr<const Table> find(std::string_view schema, std::string_view name) = 0;

  // Cheap however large the tables are. Empty where there is no cheap answer, as for a view.
  virtual std::vector<std::optional<RowCount>> count_rows(
      std::span<const TableEntry* const> tables) = 0;
};

// Sampling reads no further into a table than this, and no more of a value.
inline constexpr int kRowsSearchedForSample = 20'000;
inline constexpr int kLongestSampledValue = 1000;

// What `before` found personal stays so, even when the values that showed it are gone.
void classify_column(Column& column, const privacy::ColumnEvidence& evidence, const Table* before);

// When content that took from `start` until now to classify may be sampled again: soon, but
// without taking more than a small share of the time.
std::chrono::steady_clock::time_point next_sampling(std::chrono::steady_clock::time_point start);

}  // namespace erp_bridge::sql
