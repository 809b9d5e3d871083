#include "backends/sql/sqlite/connection.h"

#include <sqlite3.h>
#include <sys/stat.h>

#include "backends/common/files.h"
#include "backends/common/text.h"
#include "backends/sql/refusals.h"

namespace erp_bridge::sql::lite {
namespace {

std::string read_only_uri(const SqliteFile& file) {
  if (file.in_memory) return fmt::format("file:{}?vfs=memdb&mode=ro", file.path.string());
  std::string path = replace_all(std::filesystem::absolute(file.path).string(), "%", "%25");
  return "file://" + replace_all(replace_all(path, "?", "%3F"), "#", "%23") + "?mode=ro";
}

}  // namespace

std::string schema_of_file(size_t position) {
  return fmt::format("{}file{}", kReservedPrefix, position);
}

Connection::Connection(std::span<const SqliteFile> files, const Deadline& deadline)
    : files_(files),
      deadline_(&deadline),
      database_(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI),
      functions_(database_) {
  sqlite3* handle = database_.handle();
  sqlite3_busy_handler(
      handle,
      [](void* self, int /*attempts*/) {
        const Deadline& limit = *static_cast<Connection*>(self)->deadline_;
        limit.sleep(std::chrono::milliseconds(2));
        return limit.over() ? 0 : 1;
      },
      this);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  // Or else a bound value could have SQLite take another plan than the one that was checked.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_QPSG, 1, nullptr);
  attach_files();
  // With no place left, neither ATTACH nor VACUUM INTO can make a file.
  sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, static_cast<int>(files_.size()));
  sqlite::Statement probe = database_.prepare("EXPLAIN SELECT 1 FROM json_each(1), json_tree(1)");
  while (probe.step()) {
    if (probe.text(1) == "VOpen") json_tables_.emplace_back(probe.text(5));
  }
  sqlite3_set_authorizer(handle, authorize, this);
  begin_ = database_.prepare("BEGIN");
  commit_ = database_.prepare("COMMIT");
}

void Connection::attach_files() {
  for (size_t i = 0; i < files_.size(); ++i) {
    states_.push_back(state_of(files_[i]));
    const std::string schema = schema_of_file(i);
    try {
      if (i == 0) {
        // Files can only be attached to a database that stores text as they do.
        sqlite::Database first(read_only_uri(files_[i]), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
        sqlite3_busy_timeout(first.handle(), static_cast<int>(deadline_->remaining().count()));
        sqlite::Statement encoding = first.prepare("PRAGMA encoding");
        encoding.step();
        database_.execute(fmt::format("PRAGMA encoding = '{}'", encoding.text(0)));
      }
      database_.prepare("ATTACH ? AS " + schema).bind(read_only_uri(files_[i])).run();
    } catch (const sqlite::Failure& failure) {
      if (failure.code == SQLITE_BUSY) throw;
      throw Error("Cannot open {} as a SQLite database: {}. Check DATABASE_URL.",
                  files_[i].path.string(), failure.what());
    }
    if (files_[i].prepare) files_[i].prepare(database_);
    data_versions_.push_back(database_.prepare(fmt::format("PRAGMA {}.data_version", schema)));
  }
}

void Connection::set_cache_size(size_t bytes) {
  for (size_t i = 0; i < files_.size(); ++i) {
    database_.execute(
        fmt::format("PRAGMA {}.cache_size = -{}", schema_of_file(i), bytes / files_.size() / 1024));
  }
}

Connection::FileState Connection::state_of(const SqliteFile& file) {
  if (file.in_memory) return {};
  struct stat status{};
  if (::stat(file.path.c_str(), &status) != 0) {
    throw Error("Cannot open the database {}: {}. Check DATABASE_URL.", file.path.string(),
                last_system_error());
  }
  return {status.st_ino, status.st_size,
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Connection::Change Connection::begin(const Deadline& deadline) {
  deadline_ = &deadline;
  is_sound_ = false;
  begin_->run();
  bool has_changed = false;
  for (size_t i = 0; i < files_.size(); ++i) {
    FileState state = state_of(files_[i]);
    if (state.inode != states_[i].inode) return Change::kSchema;
    data_versions_[i].step();
    state.data_version = data_versions_[i].integer(0);
    data_versions_[i].reset();
    has_changed |= std::exchange(states_[i], state) != state;
  }
  if (has_changed) {
    // A file that was copied over this one can have the same counters as it had.
    sqlite3_db_release_memory(database_.handle());
    const size_t before = std::exchange(fingerprint_, read_fingerprint());
    if (before != 0 && before != fingerprint_) return Change::kSchema;
  }
  is_sound_ = true;
  return has_changed ? Change::kData : Change::kNone;
}

// If SQLite has rolled back by itself, the commit fails, and shadows that are on record are gone.
void Connection::end() noexcept {
  if (sqlite3_step(commit_->handle()) != SQLITE_DONE) discard();
  commit_->reset();
}

size_t Connection::read_fingerprint() {
  size_t hash = 1;
  for (size_t i = 0; i < files_.size(); ++i) {
    sqlite::Statement rows = database_.prepare(
        fmt::format("SELECT rootpage, sql FROM {}.sqlite_schema", schema_of_file(i)));
    while (rows.step()) {
      hash = (hash * 31 + static_cast<size_t>(rows.integer(0))) * 31 +
             std::hash<std::string_view>()(rows.text(1));
    }
  }
  return hash;
}

void Connection::set_shadow(const std::string& table, const std::string& select) {
  const auto known = shadows_.find(table);
  if (known == shadows_.end() ? select.empty() : known->second == select) return;
  programs_.clear();
  const std::string name = sqlite::quote_name(table);
  if (known != shadows_.end()) {
    database_.prepare("DROP VIEW temp." + name).run();
    shadows_.erase(known);
  }
  if (select.empty()) return;
  database_.prepare(fmt::format("CREATE TEMP VIEW {} AS {}", name, select)).run();
  shadows_.emplace(table, select);
}

void Connection::allow_quoted_strings(bool allowed) {
  if (std::exchange(allows_quoted_strings_, allowed) != allowed) programs_.clear();
  sqlite3_db_config(database_.handle(), SQLITE_DBCONFIG_DQS_DML, allowed ? 1 : 0, nullptr);
}

std::shared_ptr<Program> Connection::program_of(const std::string& sql, Planning planning) {
  if (planning == Planning::kAfresh) return std::make_shared<Program>(read_program(sql));
  return programs_.find_or_make(sql, [&] {
    Program program = read_program(sql);
    program.statement = prepare_untrusted(sql, planning);
    return program;
  });
}

Program Connection::read_program(const std::string& sql) {
  constexpr int64_t kFirstAttached = 2;
  constexpr int64_t kComputing = 16;
  sqlite::Statement steps = prepare_untrusted("EXPLAIN " + sql, Planning::kAfresh);
  Program program;
  while (steps.step()) {
    const std::string_view opcode = steps.text(1);
    if (opcode == "OpenRead" || opcode == "ReopenIdx") {
      program.trees.push_back({steps.integer(4) - kFirstAttached, steps.integer(3)});
    } else if (opcode == "VOpen" && std::ranges::count(json_tables_, steps.text(5)) == 0) {
      throw reads_catalog();
    }
    program.weight += opcode == "Function" || opcode == "AggStep" ? kComputing : 1;
  }
  return program;
}

int Connection::authorize(void* self, int action, const char* /*first*/, const char* second,
                          const char* /*schema*/, const char* /*view*/) {
  auto& connection = *static_cast<Connection*>(self);
  if (!connection.is_untrusted_ || action == SQLITE_READ || action == SQLITE_SELECT ||
      action == SQLITE_RECURSIVE) {
    return SQLITE_OK;
  }
  if (action != SQLITE_FUNCTION) {
    connection.denied_statement_ = true;
  } else if (second == kMaskFunction ||
             std::ranges::binary_search(allowed_functions(), std::string_view(second))) {
    return SQLITE_OK;
  } else {
    connection.denied_function_ = second;
  }
  return SQLITE_DENY;
}

sqlite::Statement Connection::prepare_untrusted(std::string_view sql, Planning planning) {
  const auto prepare = planning == Planning::kKept ? sqlite3_prepare : sqlite3_prepare_v2;
  sqlite3_stmt* handle = nullptr;
  const char* rest = nullptr;
  denied_statement_ = false;
  denied_function_.clear();
  is_untrusted_ = true;
  const int code =
      prepare(database_.handle(), sql.data(), static_cast<int>(sql.size()), &handle, &rest);
  is_untrusted_ = false;
  sqlite::Statement statement(handle);
  if (!denied_function_.empty()) throw forbidden_function(denied_function_, allowed_functions());
  if (denied_statement_) throw not_a_select("Anything but reading tables");
  if (code != SQLITE_OK) throw sqlite::Failure(code & 0xFF, sqlite3_errmsg(database_.handle()));
  if (handle == nullptr || rest != sql.data() + sql.size())
    throw not_a_select("A second statement");
  return statement;
}

}  // namespace erp_bridge::sql::lite
