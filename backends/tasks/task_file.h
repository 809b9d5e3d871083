#pragma once

// All that is particular to SQLite in the task store: the schema, transactions and failures.

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "backends/common/sqlite.h"

namespace erp_bridge::tasks {

// One connection, opened on first use. Any thread may use it; their transactions take turns.
class TaskFile {
 public:
  enum class Access { kRead, kWrite };

  explicit TaskFile(std::filesystem::path file) : file_(std::move(file)) {}

  // Runs `work` in one transaction, which is on the disk when this returns. Throws Error.
  void transact(Access access, const std::function<void()>& work);

  // Only inside `work`. The parameters $1, $2 and so on must first appear in that order.
  sqlite::Statement& statement(const std::string& sql);

 private:
  void open_if_needed();
  void close();
  Error explain(const sqlite::Failure& failure) const;

  const std::filesystem::path file_;
  std::mutex mutex_;  // guards the rest
  std::optional<sqlite::Database> database_;
  std::map<std::string, sqlite::Statement> statements_;
};

}  // namespace erp_bridge::tasks
