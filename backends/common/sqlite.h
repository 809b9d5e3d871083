#pragma once

// SQLite with ownership and errors taken care of. A connection and its statements belong to one
// thread at a time.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "backends/common/error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace erp_bridge::sqlite {

// SQLite's own words, and its primary result code.
class Failure : public Error {
 public:
  Failure(int result_code, std::string_view message) : Error("{}", message), code(result_code) {}

  int code;
};

class Statement {
 public:
  explicit Statement(sqlite3_stmt* statement);

  // Starts afresh with these values for ?1, ?2 and so on. They are copied.
  template <class... Values>
  Statement& bind(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind_at(++index, values), ...);
    return *this;
  }

  void bind_at(int index, std::nullopt_t none);
  void bind_at(int index, int64_t value);
  void bind_at(int index, double value);
  void bind_at(int index, std::string_view text);
  void bind_at(int index, const std::string& text) { bind_at(index, std::string_view(text)); }
  template <class T>
  void bind_at(int index, const std::optional<T>& value) {
    value ? bind_at(index, *value) : bind_at(index, std::nullopt);
  }

  // True while there is a row. A statement left on a row holds its read lock until reset().
  bool step();
  void run();  // to the end
  void reset();

  // Of the current row, from 0. Text is valid until the next step.
  bool is_null(int column) const;
  int64_t integer(int column) const;
  double real(int column) const;
  std::string_view text(int column) const;
  std::optional<std::string> optional_text(int column) const;

  sqlite3_stmt* handle() const { return statement_.get(); }

 private:
  void check(int code) const;

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

// Every method throws Failure.
class Database {
 public:
  // `flags` are those of sqlite3_open_v2.
  Database(const std::string& name, int flags);

  void execute(const std::string& statements);
  Statement prepare(std::string_view sql);

  // The first column of the first row.
  int64_t integer_of(std::string_view sql);

  sqlite3* handle() const { return database_.get(); }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

// Takes the write lock at once, and rolls back unless committed.
class Transaction {
 public:
  explicit Transaction(Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
};

// The file was written by a later release.
class TooNew : public Error {
 public:
  using Error::Error;
};

// Opens or creates one of the bridge's own stores: private to the user, and safe to share between
// processes. Its version is the number of `migrations` applied; those that it lacks are applied
// in one transaction. Throws TooNew, with the file untouched, if it has more.
Database open_store(const std::filesystem::path& file,
                    std::span<const std::string_view> migrations);

// The version of an open store. Throws TooNew if that is above `newest_known`.
size_t check_format(Database& database, size_t newest_known);

// "name", as an identifier in SQL.
std::string quote_name(std::string_view name);

}  // namespace erp_bridge::sqlite
