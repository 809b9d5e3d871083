#include <sqlite3.h>

#include <map>
#include <mutex>

#include "backends/common/sqlite.h"
#include "backends/state/database.h"

namespace erp_bridge::state {
namespace {

constexpr std::chrono::seconds kLongestQueue{10};
constexpr std::string_view kWhenBusy = "another program is holding it; close that, and try again";

// Writes to a file that has been deleted or replaced would succeed, and be lost.
bool has_moved(const sqlite::Database& database) {
  int moved = 0;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

// Closing it rolls back.
class Connection final : public Transaction {
 public:
  Connection(const std::filesystem::path& file, const Schema& schema)
      : database(sqlite::open_store(file, schema.sqlite)) {
    database.execute("PRAGMA synchronous = FULL");
  }

  std::vector<Row> run(const std::string& sql, const std::vector<Value>& values) override {
    auto found = statements_.find(sql);
    if (found == statements_.end()) found = statements_.emplace(sql, database.prepare(sql)).first;
    sqlite::Statement& statement = found->second;
    int index = 0;
    for (const Value& value : values) {
      std::visit([&](const auto& each) { statement.bind_at(++index, each); }, value);
    }
    std::vector<Row> rows;
    while (statement.step()) {
      int column = 0;
      for (Cell& cell : rows.emplace_back(sqlite3_column_count(statement.handle()))) {
        cell = statement.optional_text(column++);
      }
    }
    return rows;
  }

  sqlite::Database database;

 private:
  std::map<std::string, sqlite::Statement> statements_;
};

class SqliteDatabase final : public Database {
 public:
  SqliteDatabase(std::filesystem::path file, const Schema& schema)
      : file_(std::move(file)), schema_(schema) {}

  void transact(Access access, const std::function<void(Transaction&)>& work) override {
    auto& [mutex, connection] = access == Access::kWrite ? writer_ : reader_;
    // Each caller ahead may wait its full time for another process, so the queue has a limit too.
    const std::unique_lock lock(mutex, std::chrono::system_clock::now() + kLongestQueue);
    if (!lock) {
      throw Error("Cannot use {} {} (it is busy): {}.", schema_.title, shown(), kWhenBusy);
    }
    try {
      if (!connection || has_moved(connection->database)) connection.emplace(file_, schema_);
      connection->run(access == Access::kWrite ? "BEGIN IMMEDIATE" : "BEGIN", {});
      // A later release may have migrated the file since it was opened.
      sqlite::check_format(connection->database, schema_.sqlite.size());
      work(*connection);
      connection->run("COMMIT", {});
    } catch (const sqlite::Failure& failure) {
      connection.reset();
      throw explain(failure);
    } catch (...) {
      connection.reset();
      throw;
    }
  }

  std::string shown() const override { return file_.string(); }

 private:
  struct Lane {
    std::timed_mutex mutex;
    std::optional<Connection> connection;  // guarded by mutex
  };

  Error explain(const sqlite::Failure& failure) const {
    const auto fix = [&]() -> std::string_view {
      switch (failure.code) {
        case SQLITE_FULL:
        case SQLITE_IOERR: return "check that its disk is not full, and try again";
        case SQLITE_BUSY: return kWhenBusy;
        case SQLITE_CANTOPEN:
        case SQLITE_READONLY: return "check the permissions of the file and of DATA_DIR";
        default: return "restore it from a backup, or move it away to start an empty list";
      }
    };
    return Error("Cannot use {} {} ({}): {}.", schema_.title, shown(), failure.what(), fix());
  }

  const std::filesystem::path file_;
  const Schema schema_;
  // Two, so that a write which waits for the disk or for another process holds up no reader.
  Lane reader_;
  Lane writer_;
};

}  // namespace

std::unique_ptr<Database> in_sqlite(const std::filesystem::path& file, const Schema& schema) {
  return std::make_unique<SqliteDatabase>(file, schema);
}

}  // namespace erp_bridge::state
