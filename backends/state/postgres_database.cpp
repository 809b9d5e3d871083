// Everything lies in the schema erp_bridge. Nothing is set for longer than a transaction.

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "backends/state/postgres_session.h"

namespace erp_bridge::state {
namespace {

constexpr int kMostConnections = 8;
constexpr Timeout kTimeLimit{10};

// The server enforces the limit too, so that a replica that has frozen holds no lock for long.
const std::string& local_settings() {
  static const std::string sql = fmt::format(
      "SELECT set_config('search_path', 'erp_bridge', true), "
      "set_config('statement_timeout', '{0}s', true), "
      "set_config('idle_in_transaction_session_timeout', '{0}s', true)",
      kTimeLimit.seconds);
  return sql;
}

class TimedTransaction final : public Transaction {
 public:
  TimedTransaction(PostgresSession& session, const Deadline& deadline)
      : session_(session), deadline_(deadline) {}

  std::vector<Row> run(const std::string& sql, const std::vector<Value>& values) override {
    return session_.run(sql, values, deadline_);
  }

 private:
  PostgresSession& session_;
  const Deadline& deadline_;
};

class PostgresDatabase final : public Database {
 public:
  PostgresDatabase(sql::DatabaseUrl url, const Schema& schema)
      : url_(std::move(url)), schema_(schema) {}

  void transact(Access access, const std::function<void(Transaction&)>& work) override {
    if (!is_migrated_) {
      in_transaction(Access::kWrite, [&](Transaction& transaction) { migrate(transaction); });
      is_migrated_ = true;
    }
    in_transaction(access, [&](Transaction& transaction) {
      // A later release may have migrated it since, as in a rolling upgrade.
      format_in(transaction);
      work(transaction);
    });
  }

  std::string shown() const override { return url_.shown(); }

 private:
  // The right to one connection. It is kept only if it is left in `finished`.
  struct Turn {
    Turn(PostgresDatabase& database, const Deadline& deadline) : owner(database) {
      std::unique_lock lock(owner.mutex_);
      if (!owner.freed_.wait_for(lock, deadline.remaining(),
                                 [&] { return owner.in_use_ < kMostConnections; })) {
        throw PostgresFailure("no connection came free in {} s", kTimeLimit.seconds);
      }
      ++owner.in_use_;
      if (owner.idle_.empty()) return;
      session = std::move(owner.idle_.back());
      owner.idle_.pop_back();
    }
    ~Turn() {
      const std::lock_guard lock(owner.mutex_);
      if (finished) owner.idle_.push_back(std::move(*session));
      --owner.in_use_;
      owner.freed_.notify_one();
    }

    PostgresDatabase& owner;
    std::optional<PostgresSession> session;
    bool finished = false;
  };

  void in_transaction(Access access, const std::function<void(Transaction&)>& work) {
    const Deadline deadline(kTimeLimit);
    bool is_committing = false;
    try {
      Turn turn(*this, deadline);
      begin(turn.session, access, deadline);
      TimedTransaction transaction(*turn.session, deadline);
      transaction.run(local_settings(), {});
      work(transaction);
      is_committing = access == Access::kWrite;
      transaction.run("COMMIT", {});
      turn.finished = true;
    } catch (const PostgresFailure& failure) {
      is_migrated_ = false;  // the database may have been restored or emptied
      if (is_committing) {
        throw Error(
            "It is unknown whether PostgreSQL saved the change to {} ({}); look before you repeat "
            "it.",
            schema_.title, failure.what());
      }
      throw Error(
          "Cannot use {} in PostgreSQL ({}); check STATE_URL, that the server is up, and that the "
          "user owns the database or its schema erp_bridge.",
          schema_.title, failure.what());
    }
  }

  void begin(std::optional<PostgresSession>& session, Access access,
             const Deadline& deadline) const {
    const char* sql = access == Access::kWrite ? "BEGIN ISOLATION LEVEL READ COMMITTED"
                                               : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
    try {
      if (session) {
        session->run(sql, {}, deadline);
        return;
      }
    } catch (const PostgresFailure&) {
      if (deadline.over()) throw;  // otherwise the server has closed it while it was idle
    }
    session.emplace(url_, deadline).run(sql, {}, deadline);
  }

  size_t format_in(Transaction& transaction) const {
    const auto rows =
        transaction.run("SELECT version FROM formats WHERE store = $1", {Cell(schema_.name)});
    const size_t found = rows.empty() ? 0 : static_cast<size_t>(integer_of(rows[0][0]));
    if (found <= schema_.postgres.size()) return found;
    throw Error(
        "In PostgreSQL, {} was written by a newer erp-bridge (format {}, and this one knows up to "
        "{}); upgrade erp-bridge to use it.",
        schema_.title, found, schema_.postgres.size());
  }

  void migrate(Transaction& transaction) const {
    // Replicas start together.
    transaction.run("SELECT pg_advisory_xact_lock(hashtext('erp_bridge'))", {});
    // IF NOT EXISTS would need the right to create schemas even when there is one.
    if (transaction.run("SELECT 1 FROM pg_namespace WHERE nspname = 'erp_bridge'", {}).empty()) {
      transaction.run("CREATE SCHEMA erp_bridge", {});
    }
    transaction.run(
        "CREATE TABLE IF NOT EXISTS erp_bridge.formats (store TEXT PRIMARY KEY, version INTEGER)",
        {});
    for (const std::string_view step : schema_.postgres.subspan(format_in(transaction))) {
      transaction.run(fmt::format("DO $step$ BEGIN {} END $step$", step), {});
      transaction.run(
          "INSERT INTO formats VALUES ($1, 1) "
          "ON CONFLICT (store) DO UPDATE SET version = formats.version + 1",
          {Cell(schema_.name)});
    }
  }

  const sql::DatabaseUrl url_;
  const Schema schema_;
  std::atomic<bool> is_migrated_ = false;
  std::mutex mutex_;  // guards the rest
  std::condition_variable freed_;
  int in_use_ = 0;
  std::vector<PostgresSession> idle_;
};

}  // namespace

std::unique_ptr<Database> in_postgres(const sql::DatabaseUrl& url, const Schema& schema) {
  return std::make_unique<PostgresDatabase>(url, schema);
}

}  // namespace erp_bridge::state
