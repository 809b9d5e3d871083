#pragma once

#include <gtest/gtest.h>

#include "backends/sql/postgres/connection.h"
#include "backends/sql/tokens.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {

using sql::Dialect;

// On a connection of its own, which may write.
sql::pg::Rows on_postgres(const std::string& url, const std::string& statements);

// A database of a test's own, which the test can change behind the bridge's back.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(Dialect dialect);
  ScratchDatabase(const ScratchDatabase&) = delete;
  ScratchDatabase& operator=(const ScratchDatabase&) = delete;
  ~ScratchDatabase();

  const std::string& url() const { return url_; }
  void execute(const std::string& statements) const;

  // What the engine itself answers, as text; empty if it fails.
  std::optional<Json> rows_of(const std::string& query) const;

 private:
  Dialect dialect_;
  ScratchDir folder_;
  std::string name_;
  std::string url_;
};

// Runs on both engines; on PostgreSQL only where scripts/test.sh has started one.
class OnBothEngines : public testing::TestWithParam<Dialect> {
 protected:
  void SetUp() override;
  bool is_postgres() const { return GetParam() == Dialect::kPostgres; }

  ScratchDatabase& database();
  // A shop in which every hidden part of a protected value has "zq" or "7391" in it.
  void add_shop();
  // Replaces the running one.
  Bridge& start(Variables settings = {});
  Bridge& bridge() { return bridge_ ? *bridge_ : start(); }

  Json query(const std::string& sql) { return bridge().call("run_readonly_query", {{"sql", sql}}); }
  Json rows(const std::string& sql) { return query(sql)["rows"]; }
  std::string refusal(const std::string& sql) {
    return bridge().error_of("run_readonly_query", {{"sql", sql}});
  }

 private:
  std::optional<ScratchDatabase> database_;
  std::optional<Bridge> bridge_;
};

// The result or the message, as the client gets it.
std::string answer_to(Bridge& bridge, const std::string& sql);

inline const auto kEngines = testing::Values(Dialect::kSqlite, Dialect::kPostgres);
inline std::string engine_name(const testing::TestParamInfo<Dialect>& info) {
  return info.param == Dialect::kSqlite ? "sqlite" : "postgres";
}

}  // namespace erp_bridge::test
