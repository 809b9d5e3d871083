#include "backends/sql/sqlite/database.h"

#include <sqlite3.h>

#include <thread>

#include "backends/sql/pool.h"
#include "backends/sql/refusals.h"
#include "backends/sql/sqlite/guard.h"
#include "backends/sql/sqlite/supervision.h"

namespace erp_bridge::sql {
namespace lite {
namespace {

constexpr size_t kMostConnections = 16;

// One for each core, and one for a thread that is not running. More would only split the cache.
size_t usual_connections() {
  return std::min<size_t>(std::thread::hardware_concurrency() + 1, kMostConnections);
}

size_t cache_bytes() { return std::max<size_t>((16 << 20) / usual_connections(), 2 << 20); }

// One call's unchanging view of the files.
class Session final : public Schema {
 public:
  explicit Session(Connection& begun) : connection(begun) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override { connection.end(); }

  Dialect dialect() const override { return Dialect::kSqlite; }
  std::span<const TableEntry> list() override { return catalog->entries(); }

  std::shared_ptr<const Table> find(std::string_view /*schema*/, std::string_view name) override {
    if (const auto seen = seen_.find(name); seen != seen_.end()) return seen->second;
    std::shared_ptr<const Table> table = catalog->find(name, connection);
    if (table) seen_.emplace(name, table);
    return table;
  }

  std::vector<std::optional<RowCount>> count_rows(
      std::span<const TableEntry* const> tables) override {
    std::vector<std::optional<RowCount>> counts;
    counts.reserve(tables.size());
    const Deadline leisure({.seconds = 0.5});
    for (const TableEntry* table : tables) {
      counts.push_back(catalog->count_rows(*table, leisure.over(), connection));
    }
    return counts;
  }

  Connection& connection;
  std::shared_ptr<Catalog> catalog;

 private:
  std::map<std::string, std::shared_ptr<const Table>, std::less<>> seen_;
};

// The bounds on a statement while it runs.
class Run {
 public:
  Run(const GuardedQuery& guarded, Planning planning)
      : statement_(*guarded.statement), database_(sqlite3_db_handle(statement_.handle())) {
    sqlite3_limit(database_, SQLITE_LIMIT_LENGTH, guarded.longest_value);
    if (planning == Planning::kAfresh) return;
    // A plan for any value cannot use a partial index, and may be far the slower for it.
    constexpr int kMostInstructions = 2'000'000;
    sqlite3_stmt_status(statement_.handle(), SQLITE_STMTSTATUS_VM_STEP, 1);
    sqlite3_progress_handler(database_, kMostInstructions, [](void*) { return 1; }, nullptr);
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    statement_.reset();
    sqlite3_progress_handler(database_, 0, nullptr, nullptr);
    sqlite3_limit(database_, SQLITE_LIMIT_LENGTH, INT32_MAX);
  }

 private:
  sqlite::Statement& statement_;
  sqlite3* database_;
};

Cell cell_of(sqlite3_value* value) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return {.kind = Cell::Kind::kInteger, .integer = sqlite3_value_int64(value)};
    case SQLITE_FLOAT: return {.kind = Cell::Kind::kReal, .real = sqlite3_value_double(value)};
    case SQLITE_BLOB: return {.kind = Cell::Kind::kBlob, .integer = sqlite3_value_bytes(value)};
    case SQLITE_NULL: return {};
    default: break;
  }
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  if (text == nullptr) throw sqlite::Failure(SQLITE_NOMEM, "out of memory");
  return {Cell::Kind::kText, {text, static_cast<size_t>(sqlite3_value_bytes(value))}};
}

void bind_parameters(sqlite::Statement& statement, std::span<const Parameter> parameters) {
  using enum Parameter::Type;
  if (sqlite3_bind_parameter_count(statement.handle()) != std::ssize(parameters)) {
    throw has_parameters();
  }
  for (int position = 1; const auto& [type, text] : parameters) {
    if (!text || type == kText || type == kDate) {
      statement.bind_at(position++, text);
    } else if (type == kNumber) {
      statement.bind_at(position++, std::stod(*text));
    } else {
      statement.bind_at(position++, int64_t{std::stoll(*text)});
    }
  }
}

Result fetch(const GuardedQuery& guarded, const Query& query, const privacy::Policy& policy) {
  sqlite3_stmt* statement = guarded.statement->handle();
  std::vector<std::string_view> names;
  for (int i = 0; i < sqlite3_column_count(statement); ++i) {
    const char* name = sqlite3_column_name(statement, i);
    names.emplace_back(name != nullptr ? name : "");
  }
  RowWriter writer(query, policy, names, guarded.usage);
  std::vector<Cell> row(names.size());
  for (int64_t position = 0; guarded.statement->step(); ++position) {
    if (position < query.offset) continue;
    for (int i = 0; Cell& cell : row) cell = cell_of(sqlite3_column_value(statement, i++));
    if (!writer.add(row)) return writer.finish(true);
  }
  return writer.finish(false);
}

[[noreturn]] void explain(const sqlite::Failure& failure, const Deadline& deadline) {
  deadline.check(kAwaited);
  switch (failure.code) {
    case SQLITE_TOOBIG:
      throw Refusal("The query reads or builds a value that is too large; work on shorter values.");
    case SQLITE_NOMEM:
      throw Refusal("The query needs more than {} MB of memory; ask for less.", kQueryMemory >> 20);
    case SQLITE_ERROR:
    case SQLITE_MISMATCH:
      throw Refusal("The query failed while it ran: {}. Check the values that it works on.",
                    without_values(failure.what()));
    default: throw Error("The database cannot be read: {}.", sqlite3_errstr(failure.code));
  }
}

class SqliteDatabase final : public Database {
 public:
  explicit SqliteDatabase(std::vector<SqliteFile> files) : files_(std::move(files)) {}

  Dialect dialect() const override { return Dialect::kSqlite; }

  Result run_tokens(Tokens select, const Query& query, Planning planning, const Access& access,
                    const Deadline& deadline) override {
    Result result;
    in_session(deadline, [&](Session& session) {
      Exposer exposer(session, access);
      const GuardedQuery guarded =
          guard(select, planning, session.connection, *session.catalog, exposer);
      const Run run(guarded, planning);
      bind_parameters(*guarded.statement, query.parameters);
      result = fetch(guarded, query, access.policy);
    });
    return result;
  }

  void inspect(const Deadline& deadline, const std::function<void(Schema&)>& work) override {
    in_session(deadline, work);
  }

  std::vector<Finding> check(const Access& /*access*/, const Deadline& deadline) override {
    in_session(deadline, [](Session&) {});
    std::vector<Finding> findings;
    findings.reserve(files_.size());
    for (const SqliteFile& file : files_) {
      findings.push_back(
          {Finding::Level::kOk, fmt::format("{} is open read-only, with SQLite {}.",
                                            file.path.string(), sqlite3_libversion())});
    }
    return findings;
  }

 private:
  void in_session(const Deadline& deadline, const auto& work) {
    for (const SqliteFile& file : files_) {
      if (file.refresh) file.refresh(deadline);
    }
    Pool<Connection>::Lease lease(pool_, deadline);
    try {
      const Connection::Change change = begin(lease.connection, deadline);
      Session session(*lease.connection);
      const Supervision supervision(session.connection.database().handle(), deadline);
      session.catalog = catalog_for(session.connection);
      if (change == Connection::Change::kData) session.catalog->note_new_data();
      work(session);
    } catch (const sqlite::Failure& failure) {
      if (lease.connection && failure.code != SQLITE_ERROR) lease.connection->discard();
      explain(failure, deadline);
    }
  }

  Connection::Change begin(std::unique_ptr<Connection>& connection, const Deadline& deadline) {
    for (;; connection.reset()) {
      if (!connection) {
        deadline.check(kAwaited);
        connection = std::make_unique<Connection>(files_, deadline);
        connection->set_cache_size(cache_bytes());
      }
      const Connection::Change change = connection->begin(deadline);
      if (change != Connection::Change::kSchema) return change;
    }
  }

  std::shared_ptr<Catalog> catalog_for(Connection& connection) {
    const std::lock_guard lock(mutex_);
    if (!catalog_ || catalog_->fingerprint() != connection.fingerprint()) {
      catalog_ = std::make_shared<Catalog>(connection);
    }
    return catalog_;
  }

  std::vector<SqliteFile> files_;
  Pool<Connection> pool_{{usual_connections(), kMostConnections}};
  std::mutex mutex_;
  std::shared_ptr<Catalog> catalog_;  // guarded by mutex_
};

}  // namespace
}  // namespace lite

std::unique_ptr<Database> open_sqlite(std::vector<SqliteFile> files) {
  return std::make_unique<lite::SqliteDatabase>(std::move(files));
}

}  // namespace erp_bridge::sql
