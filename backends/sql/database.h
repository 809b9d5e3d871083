#pragma once

#include <functional>

#include "backends/common/deadline.h"
#include "backends/common/finding.h"
#include "backends/sql/rows.h"

namespace erp_bridge::sql {

// A database behind the guard. Making one opens nothing. Every method is safe from any thread,
// ends at its deadline, and throws Refusal or Error.
class Database {
 public:
  virtual ~Database() = default;

  virtual Dialect dialect() const = 0;

  // Runs one SELECT over what `access` lets the caller see.
  virtual Result run(const Query& query, const Access& access, const Deadline& deadline) = 0;

  // Lends the schema as it is now. `work` may be started again if the connection was lost.
  virtual void inspect(const Deadline& deadline, const std::function<void(Schema&)>& work) = 0;

  // For `doctor`: what it is, and how to tighten it.
  virtual std::vector<Finding> check(const Access& access, const Deadline& deadline) = 0;
};

// Completes "… did not answer".
inline constexpr std::string_view kAwaited = "The database";

}  // namespace erp_bridge::sql
