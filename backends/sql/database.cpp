#include "backends/sql/database.h"

#include "backends/sql/refusals.h"
#include "backends/sql/shape.h"

namespace erp_bridge::sql {
namespace {

using Clock = Deadline::Clock;

constexpr size_t kLongestShape = 4000;
// Beside a longer run, planning is not worth saving.
constexpr std::chrono::milliseconds kQuick(25);
// A plan that keeps failing is tried ever more rarely.
constexpr int64_t kPausePerFailure = 20;

// Another plan may give rows in another order, so all pages of an answer are planned afresh.
bool is_only_page(const Result& result, const Query& query) {
  return !result.more && result.json.size() <= query.max_bytes / 4 * 3;
}

}  // namespace

Result Database::run(const Query& query, const Access& access, const Deadline& deadline) {
  const std::vector<Token> select = single_select(query.sql, dialect());
  const auto afresh = [&] {
    return run_tokens(select, query, Planning::kAfresh, access, deadline);
  };
  if (query.offset > 0 || query.sql.size() > kLongestShape) return afresh();

  const BoundSql shape = shape_of(select, dialect(), query.parameters);
  const auto history = histories_.find_or_make(shape.sql, [] { return History(); });
  const auto start = Clock::now();
  std::optional<Result> result;
  if (history->was_quick && --history->calls_to_pause < 0) {
    result = try_kept_plan(shape, query, access, deadline);
    if (!result) history->calls_to_pause = ++history->failures * kPausePerFailure;
  }
  if (!result) result = afresh();
  history->was_quick = Clock::now() - start < kQuick && is_only_page(*result, query);
  return std::move(*result);
}

std::optional<Result> Database::try_kept_plan(const BoundSql& shape, Query query,
                                              const Access& access, const Deadline& deadline) {
  query.sql = shape.sql;
  query.parameters = shape.parameters;
  try {
    Result result =
        run_tokens(tokenize(shape.sql, dialect()), query, Planning::kKept, access, deadline);
    if (is_only_page(result, query)) return result;
  } catch (const Error&) {
    // Otherwise the query as it was written gets its own answer, or its own error.
    if (deadline.over()) throw;
  }
  return std::nullopt;
}

}  // namespace erp_bridge::sql
