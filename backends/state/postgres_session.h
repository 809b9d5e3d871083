#pragma once

#include "backends/sql/postgres/link.h"
#include "backends/state/database.h"

namespace erp_bridge::state {

// The cause alone, with no data and no password.
class PostgresFailure : public Error {
 public:
  using Error::Error;
};

// A connection that may write, unlike the SQL tools'. For one thread at a time. Methods throw
// PostgresFailure, after which it must be dropped; that rolls back.
class PostgresSession {
 public:
  PostgresSession(const sql::DatabaseUrl& url, const Deadline& deadline);

  std::vector<Row> run(const std::string& sql, const std::vector<Value>& values,
                       const Deadline& deadline);

 private:
  sql::pg::Link link_;
};

}  // namespace erp_bridge::state
