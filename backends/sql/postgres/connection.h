#pragma once

#include <functional>
#include <memory>

#include "backends/common/deadline.h"
#include "backends/common/error.h"
#include "backends/sql/parameters.h"
#include "backends/sql/postgres/libraries.h"
#include "backends/sql/url.h"

namespace erp_bridge::sql::pg {

// The server's own words, which may quote data.
struct ServerError : std::runtime_error {
  using std::runtime_error::runtime_error;

  std::string state;
  std::string hint;
  bool is_about_text = false;  // it points at a place in the statement, and quotes no data
};

class ConnectionLost : public Error {
 public:
  ConnectionLost() : Error("The connection to the database was lost; try again.") {}
};

class Rows {
 public:
  explicit Rows(PGresult* result) : result_(result, libpq().PQclear) {}

  int size() const { return libpq().PQntuples(handle()); }
  int columns() const { return libpq().PQnfields(handle()); }
  bool is_null(int row, int column) const {
    return libpq().PQgetisnull(handle(), row, column) != 0;
  }
  std::string_view text(int row, int column) const;
  bool flag(int row, int column) const { return text(row, column) == "t"; }
  int64_t integer(int row, int column) const;
  PGresult* handle() const { return result_.get(); }

 private:
  std::unique_ptr<PGresult, void (*)(PGresult*)> result_;
};

class Connection {
 public:
  Connection(const DatabaseUrl& url, const Deadline& deadline);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  // Tells the server to stop whatever is still running.
  ~Connection();

  bool is_reusable() const { return is_idle_; }

 private:
  friend class Transaction;

  std::unique_ptr<PGconn, void (*)(PGconn*)> handle_;
  bool is_idle_ = true;
};

// A read-only transaction with a time limit, in one round trip: add its statements, send(), take
// their results in order, and finish(). Nothing is left on the session, so a pooler such as
// PgBouncer may stand between. Methods throw ServerError, ConnectionLost or Error.
class Transaction {
 public:
  Transaction(Connection& connection, const Deadline& deadline);

  void set(std::string_view assignment);  // before any other statement
  void add(const std::string& sql, std::span<const Parameter> parameters = {});
  // Its result has the statement's columns and no rows. Its tables stay locked against changes.
  void add_description(const std::string& sql);
  void send();

  Rows next();
  Rows next_description();
  // The next statement's result, in parts as they arrive; there is at least one.
  void stream(const std::function<void(const Rows&)>& take);
  void finish();

 private:
  Rows receive();
  void throw_if_failed(const Rows& rows);
  void require(int succeeded) const;

  Connection& connection_;
  PGconn* handle_;
  const Deadline& deadline_;
  int opening_statements_ = 0;
  bool is_flushed_ = false;
};

}  // namespace erp_bridge::sql::pg
