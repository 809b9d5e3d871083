#pragma once

// Where the bridge keeps its own data: SQLite on one machine, or PostgreSQL for several. A store
// writes its queries once, in the SQL that the two have in common.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "backends/sql/url.h"

namespace erp_bridge::state {

struct Location {
  std::filesystem::path folder;
  sql::DatabaseUrl url;  // if it names a PostgreSQL, the folder is not used
};

// A store's format is the number of migrations that it has had. Add to the end of a list, and
// never edit one that has been released.
struct Schema {
  std::string_view name;   // of its file, and in PostgreSQL's table of formats
  std::string_view title;  // for messages: "the task list"
  std::span<const std::string_view> sqlite;
  std::span<const std::string_view> postgres;
};

using Cell = std::optional<std::string>;
using Row = std::vector<Cell>;
using Value = std::variant<Cell, int64_t>;

int64_t integer_of(const Cell& cell);

class Transaction {
 public:
  virtual ~Transaction() = default;

  // The parameters $1, $2 and so on must first appear in that order.
  virtual std::vector<Row> run(const std::string& sql, const std::vector<Value>& values) = 0;
};

enum class Access { kRead, kWrite };

// Safe from any number of threads and processes. Nothing is opened before the first transaction.
class Database {
 public:
  virtual ~Database() = default;

  // Runs `work` once, in a transaction that is durable when this returns. One that reads sees a
  // single moment. Throws Error, and the next call starts afresh.
  virtual void transact(Access access, const std::function<void(Transaction&)>& work) = 0;

  // With no password.
  virtual std::string shown() const = 0;
};

std::unique_ptr<Database> in_sqlite(const std::filesystem::path& file, const Schema& schema);
std::unique_ptr<Database> in_postgres(const sql::DatabaseUrl& url, const Schema& schema);
std::unique_ptr<Database> database_at(const Location& location, const Schema& schema);

}  // namespace erp_bridge::state
