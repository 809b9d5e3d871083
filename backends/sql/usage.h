#pragma once

// Follows protected columns through a SELECT.

#include <set>

#include "backends/sql/exposure.h"

namespace erp_bridge::sql {

// Where a column of a result comes from.
struct Lineage {
  std::string name;                       // as Token::name has it; empty for a bare expression
  const ExposedColumn* origin = nullptr;  // the most protected one, if there are several
  bool is_computed = false;
  // If it is a table's column, unchanged: that column, and which mention of the table it is from.
  const ExposedColumn* base = nullptr;
  int occurrence = 0;

  bool is_protected() const { return origin != nullptr && origin->is_protected(); }
};

struct Usage {
  std::vector<Lineage> columns;
  // PostgreSQL lets GROUP BY a table's key stand for all its columns, but not once the table is
  // behind a masking subquery. These edits name the columns.
  std::vector<Edit> wider_groups;
};

// Throws Refusal if the query names a blocked column, or does more with a masked one than return
// it, count it or test it for NULL. This keeps answers true; the masks underneath keep them
// private, whatever is missed here.
Usage check_usage(Tokens query, Exposer& exposer);

struct ViewLineage {
  std::vector<Lineage> columns;
  bool order_is_telling = false;
  std::set<const ExposedColumn*> followed;  // each column that it was seen to read
};

// A view runs on real values, so its columns must be masked after it. Throws Refusal, with words
// that complete "because …", where that is not enough or the view cannot be followed.
ViewLineage trace_view(Tokens query, Exposer& exposer, bool may_read_hidden);

}  // namespace erp_bridge::sql
