#pragma once

#include <span>

#include "backends/common/fields.h"
#include "backends/common/json_writer.h"
#include "backends/sql/parameters.h"
#include "backends/sql/usage.h"

namespace erp_bridge::sql {

struct Query {
  std::string_view sql;
  int64_t limit = 0;
  int64_t offset = 0;
  size_t max_bytes = 0;  // of JSON; no more rows are fetched once they take this much
  std::span<const Parameter> parameters;
};

struct ResultColumn {
  std::string name;
  std::optional<privacy::Treatment> protection;

  static void fields(auto&& field) {
    field("name", &ResultColumn::name, "");
    field("protection", &ResultColumn::protection, "Present when the values are masks.");
  }
};

// One page of a query's rows. Each is kept as the JSON array that it will be sent as, which saves
// an allocation for every cell.
struct Result {
  std::vector<ResultColumn> columns;
  std::string json;
  std::vector<size_t> row_ends;
  bool more = false;

  std::string_view row(size_t index) const;
};

// A value as the engine holds it.
struct Cell {
  enum class Kind {
    kNull,
    kBoolean,  // in `integer`
    kInteger,
    kReal,
    kNumeral,  // in `text`, in decimal digits or as NaN or Infinity
    kText,
    kPlainText,  // of a type that cannot hold contact details, such as a date
    kBlob,       // its size is in `integer`
  };

  Kind kind = Kind::kNull;
  std::string_view text;
  int64_t integer = 0;
  double real = 0;
};

// Builds a Result: exact numbers, text with contact details masked, and no cell without bound.
class RowWriter {
 public:
  RowWriter(const Query& query, const privacy::Policy& policy,
            std::span<const std::string_view> names, const Usage& usage);

  // False, with the row left for the next page, when this one is full.
  bool add(std::span<const Cell> row);

  Result finish(bool more);

  // No more than this is read of one text.
  static size_t longest_text(const Query& query);

 private:
  void write_text(std::string_view text, size_t column, size_t longest);

  const Query& query_;
  const privacy::Policy& policy_;
  std::vector<const ExposedColumn*> origins_;
  size_t room_for_row_ = 0;
  JsonWriter out_;
  std::string scratch_;
  Result result_;
};

}  // namespace erp_bridge::sql
