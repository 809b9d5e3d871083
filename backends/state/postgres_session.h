#pragma once

#include "backends/sql/postgres/connection.h"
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
  void wait(bool to_write, const Deadline& deadline) const;
  sql::pg::Rows next_result(const Deadline& deadline) const;

  std::unique_ptr<PGconn, void (*)(PGconn*)> handle_;
};

}  // namespace erp_bridge::state
