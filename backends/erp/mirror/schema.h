#pragma once

// The mirror's public tables, which reports read and a model queries.

#include <span>
#include <string>
#include <vector>

#include "backends/erp/books.h"
#include "backends/privacy/data_class.h"

namespace erp_bridge::erp {

struct MirrorColumn {
  std::string_view name;
  std::string_view type;  // as declared in SQL
  std::string_view description;
  privacy::DataClass data_class = privacy::DataClass::kOrdinary;
};

struct MirrorTable {
  std::string_view name;
  Collection collection;
  std::string_view description;
  std::vector<MirrorColumn> columns;      // the first holds the id of the collection's record
  std::vector<std::string_view> indexes;  // each a list of columns

  bool holds_lines() const { return columns.front().name != "id"; }

  // `prefix` goes before the table's name.
  std::string create_sql(std::string_view prefix) const;
  std::string insert_sql(std::string_view prefix) const;
  std::string index_sql() const;
};

// By collection; a table of lines follows that of their documents.
std::span<const MirrorTable> mirror_tables();
std::span<const MirrorTable> tables_of(Collection collection);

}  // namespace erp_bridge::erp
