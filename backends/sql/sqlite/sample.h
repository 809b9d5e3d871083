#pragma once

#include "backends/common/sqlite.h"
#include "backends/sql/schema.h"

namespace erp_bridge::sql::lite {

struct Sample {
  std::vector<std::string> values;
  bool has_words = false;
};

// Takes values from both ends of a table and from between them, since a column may have been in
// use for only a part of its life. Methods throw sqlite::Failure.
class Sampler {
 public:
  Sampler(sqlite::Database& database, const std::string& schema, const std::string& table,
          bool has_rowid);

  Sample of(const Column& column) const;

 private:
  struct Region {
    std::string clause;
    int rows = kRowsSearchedForSample;
    size_t values = privacy::kSampleSize / 2;
  };

  sqlite::Database& database_;
  std::string source_;
  std::vector<Region> regions_;
};

}  // namespace erp_bridge::sql::lite
