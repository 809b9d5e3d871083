#include "backends/common/sqlite.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <chrono>
#include <mutex>
#include <thread>

#include "backends/common/files.h"
#include "backends/common/text.h"

namespace erp_bridge::sqlite {
namespace {

constexpr int kBusyTimeoutMs = 10'000;

Failure last_failure(sqlite3* database) {
  return {sqlite3_errcode(database) & 0xFF, sqlite3_errmsg(database)};
}

// SQLite would create it readable by all. It must not be opened and closed if it exists, since
// that drops the locks which this process holds on it.
void create_private_file(const std::filesystem::path& file) {
  create_private_directories(file.parent_path());
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const Descriptor created(::open(file.c_str(), O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!created && errno != EEXIST) {
    throw Error("Cannot create {}: {}.", file.string(), last_system_error());
  }
}

// The switch does not wait for a lock as other statements do.
void use_write_ahead_log(Database& database) {
  constexpr int kPauseMs = 5;
  for (int waited = 0;; waited += kPauseMs) {
    try {
      database.execute("PRAGMA journal_mode = WAL");
      return;
    } catch (const Failure& failure) {
      if (failure.code != SQLITE_BUSY || waited >= kBusyTimeoutMs) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(kPauseMs));
    }
  }
}

}  // namespace

Statement::Statement(sqlite3_stmt* statement) : statement_(statement, sqlite3_finalize) {}

void Statement::check(int code) const {
  if (code != SQLITE_OK) throw last_failure(sqlite3_db_handle(handle()));
}

void Statement::bind_at(int index, std::nullopt_t /*none*/) {
  check(sqlite3_bind_null(handle(), index));
}
void Statement::bind_at(int index, int64_t value) {
  check(sqlite3_bind_int64(handle(), index, value));
}
void Statement::bind_at(int index, double value) {
  check(sqlite3_bind_double(handle(), index, value));
}
void Statement::bind_at(int index, std::string_view text) {
  check(sqlite3_bind_text64(handle(), index, text.empty() ? "" : text.data(), text.size(),
                            SQLITE_TRANSIENT, SQLITE_UTF8));
}

bool Statement::step() {
  const int code = sqlite3_step(handle());
  if (code == SQLITE_ROW) return true;
  check(sqlite3_reset(handle()));
  if (code != SQLITE_DONE) throw Failure(code & 0xFF, sqlite3_errstr(code));
  return false;
}

void Statement::run() {
  while (step()) {
  }
}

void Statement::reset() { sqlite3_reset(handle()); }

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle(), column) == SQLITE_NULL;
}
int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle(), column); }
double Statement::real(int column) const { return sqlite3_column_double(handle(), column); }

std::string_view Statement::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(handle(), column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(handle(), column))};
}

std::optional<std::string> Statement::optional_text(int column) const {
  return is_null(column) ? std::nullopt : std::optional<std::string>(text(column));
}

Database::Database(const std::string& name, int flags) : database_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(name.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(opened);
  if (code != SQLITE_OK) throw last_failure(opened);
}

void Database::execute(const std::string& statements) {
  if (sqlite3_exec(handle(), statements.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw last_failure(handle());
  }
}

Statement Database::prepare(std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr) !=
      SQLITE_OK) {
    throw last_failure(handle());
  }
  return Statement(statement);
}

int64_t Database::integer_of(std::string_view sql) {
  Statement statement = prepare(sql);
  return statement.step() ? statement.integer(0) : 0;
}

Transaction::Transaction(Database& database) : database_(database) {
  database_.execute("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  if (sqlite3_get_autocommit(database_.handle()) == 0) {
    sqlite3_exec(database_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::commit() { database_.execute("COMMIT"); }

size_t check_format(Database& database, size_t newest_known) {
  const auto found = static_cast<size_t>(database.integer_of("PRAGMA user_version"));
  if (found <= newest_known) return found;
  // Closing would move what the log holds into the file. An empty log, which looking at the file
  // has just made, is better cleared away.
  const std::string file = sqlite3_db_filename(database.handle(), "main");
  std::error_code no_log;
  if (std::filesystem::file_size(file + "-wal", no_log) != 0) {
    sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }
  throw TooNew(
      "{} was written by a newer erp-bridge (format {}, and this one knows up to {}); upgrade "
      "erp-bridge to use it.",
      file, found, newest_known);
}

Database open_store(const std::filesystem::path& file,
                    std::span<const std::string_view> migrations) {
  create_private_file(file);
  Database database(file.string(), SQLITE_OPEN_READWRITE);
  sqlite3_busy_timeout(database.handle(), kBusyTimeoutMs);
  const auto version = [&] { return check_format(database, migrations.size()); };
  const bool is_current = version() == migrations.size();
  use_write_ahead_log(database);
  if (is_current) return database;

  Transaction transaction(database);
  // Asked again under the lock, since another process may have been first.
  for (const std::string_view step : migrations.subspan(version())) {
    database.execute(std::string(step));
  }
  database.execute(fmt::format("PRAGMA user_version = {}", migrations.size()));
  transaction.commit();
  return database;
}

std::string quote_name(std::string_view name) {
  return '"' + replace_all(name, "\"", "\"\"") + '"';
}

}  // namespace erp_bridge::sqlite
