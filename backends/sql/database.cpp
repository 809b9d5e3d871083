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

// Another plan may give rows in another order, which must not change what a page holds.
bool suits_any_plan(const Result& result, const Query& query, Tokens select) {
  if (result.more || result.json.size() > query.max_bytes / 4 * 3) return false;
  const auto sorts = [&](size_t i) { return select[i].is("order"); };
  const auto cuts = [](const Token& token) { return token.is_any({"limit", "offset", "fetch"}); };
  return find_outside(select, 0, sorts) < select.size() || std::ranges::none_of(select, cuts);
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
  history->was_quick = Clock::now() - start < kQuick && suits_any_plan(*result, query, select);
  return std::move(*result);
}

std::optional<Result> Database::try_kept_plan(const BoundSql& shape, Query query,
                                              const Access& access, const Deadline& deadline) {
  query.sql = shape.sql;
  query.parameters = shape.parameters;
  try {
    const std::vector<Token> select = tokenize(shape.sql, dialect());
    Result result = run_tokens(select, query, Planning::kKept, access, deadline);
    if (suits_any_plan(result, query, select)) return result;
  } catch (const Error&) {
    // While there is time, the query as it was written gets its own answer, or its own error.
    deadline.check(kAwaited);
  }
  return std::nullopt;
}

}  // namespace erp_bridge::sql
