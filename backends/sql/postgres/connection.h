#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "backends/sql/database.h"
#include "backends/sql/postgres/link.h"

namespace erp_bridge::sql::pg {

// The server's own words, which may quote data.
struct ServerError : std::runtime_error {
  using std::runtime_error::runtime_error;

  std::string state;
  std::string hint;
  bool is_about_text = false;  // it points at a place in the statement, and quotes no data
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

  // Behind a pooler such as PgBouncer, the server's session is shared, and nothing is left on it.
  enum class Owner { kUnknown, kThisConnection, kPooler };

  Link link_;
  bool is_idle_ = true;
  Owner session_owner_ = Owner::kUnknown;
  std::unordered_map<std::string, std::string> prepared_;  // the names of statements, by their SQL
  bool has_failed_ = false;                                // so some of those may not exist
};

// A read-only transaction with a time limit, in one round trip: add its statements, send(), take
// their results in order, and finish(). Methods throw ServerError, ConnectionLost or Error.
class Transaction {
 public:
  Transaction(Connection& connection, const Deadline& deadline,
              Planning planning = Planning::kAfresh);

  void set(std::string_view assignment);  // before any other statement
  void add(const std::string& sql, std::span<const Parameter> parameters = {});
  // Its result has the statement's columns and no rows. Its tables stay locked against changes.
  void add_description(const std::string& sql);
  void send();

  Rows next();
  // The next statement's result, in parts as they arrive; there is at least one.
  void stream(const std::function<void(const Rows&)>& take);
  void finish();

 private:
  void claim_session();
  void start_keeping_plans();
  const char* prepare(const std::string& sql);
  void expect(int was_sent, bool is_wanted);
  void add_unwanted(const std::string& sql);
  void skip_unwanted();
  Rows take_result();
  void throw_if_failed(const Rows& rows);

  Connection& connection_;
  PGconn* handle_;
  const Deadline& deadline_;
  Planning planning_ = Planning::kAfresh;
  std::deque<bool> is_wanted_;  // for each result to come
};

}  // namespace erp_bridge::sql::pg
