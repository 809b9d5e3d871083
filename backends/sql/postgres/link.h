#pragma once

#include <memory>

#include "backends/common/deadline.h"
#include "backends/common/error.h"
#include "backends/sql/postgres/libraries.h"
#include "backends/sql/url.h"

namespace erp_bridge::sql::pg {

// The cause alone, with no password.
class CannotConnect : public Error {
 public:
  using Error::Error;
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

// A connection whose every wait ends, with an Error, at a deadline. For one thread at a time.
class Link {
 public:
  // Throws CannotConnect.
  Link(const DatabaseUrl& url, const Deadline& deadline);

  // Holds null between the results of two statements. Throws ConnectionLost.
  Rows receive(const Deadline& deadline);

  PGconn* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<PGconn, void (*)(PGconn*)> handle_;
};

}  // namespace erp_bridge::sql::pg
