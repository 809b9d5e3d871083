#pragma once

#include "backends/common/sqlite.h"
#include "backends/erp/books.h"

namespace erp_bridge::erp {

// Writes one collection's records to its tables, whose names start with `prefix`.
class RowWriter {
 public:
  RowWriter(sqlite::Database& database, Collection collection, std::string_view prefix,
            const Survey& books);

  // Returns the number of rows, lines included. Throws Error for a record that would make a total
  // wrong.
  int64_t add(Batch batch);
  void remove(Id id);

 private:
  void add_document(Document& document, bool counts, const auto&... own);

  const Survey& books_;
  std::vector<sqlite::Statement> inserts_;  // the records', then their lines'
  std::vector<sqlite::Statement> deletes_;
  int64_t rows_ = 0;
};

}  // namespace erp_bridge::erp
