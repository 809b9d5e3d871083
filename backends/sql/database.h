#pragma once

#include <atomic>
#include <functional>

#include "backends/common/deadline.h"
#include "backends/common/finding.h"
#include "backends/sql/memo.h"
#include "backends/sql/rows.h"

namespace erp_bridge::sql {

enum class Planning {
  kAfresh,
  // The engine keeps the plan for the next query with this text. It may give up, with an Error,
  // on a query that is slow, large or unusual.
  kKept,
};

// A database behind the guard. Making one opens nothing. Every method is safe from any thread,
// ends at its deadline, and throws Refusal or Error.
class Database {
 public:
  virtual ~Database() = default;

  virtual Dialect dialect() const = 0;

  // Runs one SELECT over what `access` lets the caller see. One that differs from a quick, earlier
  // one only in its literals is not planned again, but is guarded and run like any other.
  Result run(const Query& query, const Access& access, const Deadline& deadline);

  // One way of doing so. `select` is the query's text.
  virtual Result run_tokens(Tokens select, const Query& query, Planning planning,
                            const Access& access, const Deadline& deadline) = 0;

  // Lends the schema as it is now. `work` may be started again if the connection was lost.
  virtual void inspect(const Deadline& deadline, const std::function<void(Schema&)>& work) = 0;

  // For `doctor`: what it is, and how to tighten it.
  virtual std::vector<Finding> check(const Access& access, const Deadline& deadline) = 0;

 private:
  // How the queries of one shape have fared.
  struct History {
    std::atomic<bool> was_quick = false;
    std::atomic<int64_t> failures = 0;  // of a kept plan
    std::atomic<int64_t> calls_to_pause = 0;
  };

  std::optional<Result> try_kept_plan(const BoundSql& shape, Query query, const Access& access,
                                      const Deadline& deadline);

  Memo<History> histories_{256};
};

// Completes "… did not answer".
inline constexpr std::string_view kAwaited = "The database";

}  // namespace erp_bridge::sql
