#include <random>

#include "backends/common/text.h"
#include "backends/sql/postgres/database.h"
#include "backends/sql/shape.h"
#include "backends/sql/sqlite/database.h"
#include "tests/backends/sql/fixture.h"

namespace erp_bridge::test {
namespace {

using sql::Planning;

// With # for each placeholder, and then the values.
std::string shape_of(std::string_view query, Dialect dialect = Dialect::kSqlite) {
  const sql::BoundSql shape = sql::shape_of(sql::tokenize(query, dialect), dialect, {});
  std::string text = shape.sql;
  for (int position = 1; const sql::Parameter& parameter : shape.parameters) {
    const char mark = dialect == Dialect::kSqlite ? '?' : '$';
    text = replace_all(text, fmt::format(" {}{}", mark, position++), "#");
    text += "|" + parameter.text.value_or("NULL");
  }
  return text;
}

TEST(Shape, TakesOutWhatAFilterComparesWith) {
  EXPECT_EQ(shape_of("SELECT 1 FROM t WHERE a=5 AND b>-6 OR c LIKE 'O''B%' LIMIT 7"),
            "SELECT 1 FROM t WHERE a=#  AND b>-#  OR c LIKE #  LIMIT 7|5|6|O'B%");
  EXPECT_EQ(shape_of("WITH w AS (SELECT 1 FROM t WHERE a IN (2,'b') ORDER BY 1,2) TABLE w"),
            "WITH w AS (SELECT 1 FROM t WHERE a IN (# ,# ) ORDER BY 1,2) TABLE w|2|b");
  EXPECT_EQ(shape_of("SELECT a FROM t WHERE a BETWEEN 1 AND 2.5", Dialect::kPostgres),
            "SELECT a FROM t WHERE a BETWEEN #::integer  AND #::numeric |1|2.5");
}

TEST(Shape, LeavesWhatAParameterWouldChange) {
  for (const char* query : {
           "SELECT a = 5, (SELECT b FROM t WHERE c = 6), count(*) FILTER (WHERE d = 7) FROM t",
           "SELECT 1 AS with, (SELECT b FROM t WHERE c = 6)",
           "SELECT a IS DISTINCT FROM (SELECT b FROM t WHERE c = 6) FROM t GROUP BY 1",
           "SELECT a FROM t WHERE a = 19.99 OR a = 1e+5 OR a = 12345678901 OR a = x'01' OR a = .5",
           "SELECT a FROM t WHERE a = 't'.b OR CAST(a AS NUMERIC(12, 2))",
       }) {
    EXPECT_EQ(shape_of(query), query);
  }
  const char* query =
      "SELECT a FROM t WHERE a = '1'::interval year OR a > DATE '2026-01-01' OR a = E'\\n' OR "
      "a = 'one'\n'two' OR a = $$x$$";
  EXPECT_EQ(shape_of(query, Dialect::kPostgres), query);
}

class KeptPlan : public OnBothEngines {
 protected:
  // The names, the protections and the rows. A kept plan has nothing to fall back on here.
  std::string answer(const std::string& query, Planning planning,
                     privacy::Mode mode = privacy::Mode::kOn) {
    if (!engine_) {
      engine_ = is_postgres() ? sql::open_postgres(sql::DatabaseUrl::parse(database().url()))
                              : sql::open_sqlite({{database().url()}});
    }
    const sql::BoundSql bound =
        planning == Planning::kKept
            ? sql::shape_of(sql::tokenize(query, GetParam()), GetParam(), {})
            : sql::BoundSql{query};
    const sql::Result result = engine_->run_tokens(
        sql::tokenize(bound.sql, GetParam()), {bound.sql, 200, 0, 60000, bound.parameters},
        planning, {privacy::Policy({mode})}, Deadline({60}));
    std::string text;
    for (const auto& [name, protection] : result.columns) text += name + (protection ? "* " : " ");
    return text + result.json;
  }

  // Often enough for the plan to be kept, and for PostgreSQL to settle on one for any value.
  Json repeated(const std::string& sql) {
    for (int i = 0; i < 8; ++i) query(sql);
    return rows(sql);
  }

 private:
  std::unique_ptr<sql::Database> engine_;
};
INSTANTIATE_TEST_SUITE_P(Sql, KeptPlan, kEngines, engine_name);

TEST_P(KeptPlan, AnswersAsAFreshOneDoes) {
  add_shop();
  database().execute(R"(
    ALTER TABLE orders ADD placed DATE; ALTER TABLE orders ADD weight REAL;
    UPDATE orders SET placed = '2026-03-01', weight = id / 10.0 WHERE id < 4;
    UPDATE orders SET note = 'O''Brien' WHERE id = 2)");
  std::mt19937 random(7);
  const auto pick = [&](std::string_view choices) {
    const auto all = split(choices, '|');
    return std::string(all[random() % all.size()]);
  };
  const auto filter = [&] {
    std::string text = pick(
        "o.id = #|o.id = '#'|o.id <> -#|total >= #.5|weight = 0.#|o.id BETWEEN # AND #|"
        "o.id IN (#, #)|o.id + # > #|note = @|note LIKE @|city IN (@, @)|placed < '2026-0#-15'|"
        "o.id IN (SELECT id FROM renamed WHERE id > #)");
    for (size_t at = 0; (at = text.find_first_of("#@")) != std::string::npos;) {
      text.replace(at, 1, pick(text[at] == '#' ? "1|2|3|4" : "'plain'|'O''Brien'|'%a%'|'Ghent'"));
    }
    return text;
  };
  int with_rows = 0;
  // More shapes than a connection keeps, and each with several values.
  for (int i = 0; i < 600; ++i) {
    const std::string query = fmt::format(
        "SELECT {} FROM orders o JOIN customers c ON c.id = customer_id WHERE {}{} ORDER BY o.id",
        pick("*|o.id, email, o.id + 1"), filter(), i % 3 == 0 ? " OR " + filter() : "");
    const std::string expected = answer(query, Planning::kAfresh);
    EXPECT_EQ(answer(query, Planning::kKept), expected) << query;
    with_rows += expected.ends_with(']') ? 1 : 0;
  }
  EXPECT_GT(with_rows, 300);
}

TEST_P(KeptPlan, ServesEachCallerByTheirOwnPolicy) {
  database().execute(
      "CREATE TABLE t (id INTEGER, email TEXT); INSERT INTO t VALUES (1, 'ann@example.com')");
  const auto as = [&](privacy::Mode mode) {
    return answer("SELECT * FROM t WHERE id = 1", Planning::kKept, mode);
  };
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(as(privacy::Mode::kOff), R"(id email [1,"ann@example.com"])");
    EXPECT_EQ(as(privacy::Mode::kOn), R"(id email* [1,"a***@example.com"])");
    EXPECT_EQ(as(privacy::Mode::kStrict), "id [1]");
  }
}

TEST_P(KeptPlan, GivesUpOnALongRunAndThenWorksAgain) {
  add_shop();
  const auto counting_to = [&](int last) {
    return answer(fmt::format("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
                              "WHERE i < {}) SELECT max(i) AS top FROM n",
                              last),
                  Planning::kKept);
  };
  EXPECT_EQ(counting_to(3), "top [3]");
  EXPECT_FALSE(has(message_of<Error>([&] { counting_to(999'999'999); }), "timed out"));
  EXPECT_EQ(counting_to(4), "top [4]");
}

TEST_P(KeptPlan, SeesNewRowsAndNewColumns) {
  database().execute("CREATE TABLE t (id INTEGER, size TEXT); INSERT INTO t VALUES (1, 'S')");
  const std::string sql = "SELECT * FROM t WHERE id = 1";
  EXPECT_EQ(repeated(sql)[0], (Json{1, "S"}));
  database().execute("UPDATE t SET size = 'M'");
  EXPECT_EQ(rows(sql)[0], (Json{1, "M"}));
  database().execute("ALTER TABLE t ADD first_name TEXT; UPDATE t SET first_name = 'Ann'");
  EXPECT_EQ(rows(sql)[0], (Json{1, "M", "A***"}));

  const std::string of_size = "SELECT size FROM t WHERE id = 1";
  EXPECT_EQ(repeated(of_size)[0][0], "M");
  database().execute(R"(
    ALTER TABLE t RENAME TO old; CREATE TABLE t (id INTEGER, size TEXT, first_name TEXT);
    INSERT INTO t VALUES (1, 'ann@example.com', 'Ann'))");
  EXPECT_EQ(query(of_size)["columns"][0]["protection"], "masked");
}

TEST_P(KeptPlan, LeavesPagesLongValuesAndErrorsToAFreshOne) {
  database().execute(fmt::format(R"(
    CREATE TABLE t (id INTEGER PRIMARY KEY, body TEXT); INSERT INTO t VALUES (0, '{}');
    INSERT INTO t WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
      SELECT i, 'short' FROM n)",
                                 std::string(100'000, 'x')));
  EXPECT_EQ(repeated("SELECT id FROM t WHERE id > 298 ORDER BY id").size(), 2);
  EXPECT_EQ(query("SELECT id FROM t WHERE id > 0 ORDER BY id")["next_offset"], 200);
  EXPECT_EQ(repeated("SELECT body FROM t WHERE id = 1")[0][0], "short");
  EXPECT_TRUE(has(rows("SELECT body FROM t WHERE id = 0").dump(), "[truncated]"));
  if (!is_postgres()) return;
  EXPECT_EQ(repeated("SELECT id FROM t WHERE id = '1'")[0][0], 1);
  EXPECT_TRUE(has(refusal("SELECT id FROM t WHERE id = 'one'"), "invalid input syntax"));
}

TEST_P(KeptPlan, ComparesWithEachBoundInItsOwnType) {
  database().execute(R"(
    CREATE TABLE t (id INTEGER, opens DATE, closes TIMESTAMP);
    INSERT INTO t VALUES (1, '2026-03-01', '2026-03-01 10:00'))");
  const auto count = [&](std::string_view test) {
    return repeated(fmt::format("SELECT id FROM t WHERE id = 1 AND {} opens AND closes", test))
        .size();
  };
  EXPECT_EQ(count("'2026-03-01 12:00' BETWEEN"), 0);
  EXPECT_EQ(count("'2026-03-01 12:00' NOT BETWEEN"), 1);
}

TEST_P(KeptPlan, LeavesAnUnsortedLimitToAFreshOne) {
  database().execute(R"(
    CREATE TABLE t (id INTEGER, stage INTEGER); INSERT INTO t VALUES (1, 2), (2, 2), (3, 2);
    CREATE INDEX partial ON t (id DESC) WHERE stage = 2)");
  const std::string sql = "SELECT id FROM t WHERE stage = 2 AND id > 0 LIMIT 1";
  const Json first = rows(sql);
  for (int i = 0; i < 8; ++i) EXPECT_EQ(rows(sql), first);
}

TEST(BoundValue, CannotChooseAnIndexInAProtectedOrder) {
  const ScratchDatabase database(Dialect::kSqlite);
  database.execute(R"(
    CREATE TABLE t (id INTEGER, stage INTEGER, email TEXT);
    INSERT INTO t VALUES (1, 2, 'zoe@example.com'), (2, 2, 'ann@example.com');
    CREATE INDEX partial ON t (email) WHERE stage = 2)");
  const std::vector<sql::Parameter> stage = {{sql::Parameter::Type::kInteger, "2"}};
  const sql::Result result = sql::open_sqlite({{database.url()}})
                                 ->run({"SELECT id FROM t WHERE stage = ?1", 200, 0, 60000, stage},
                                       {privacy::Policy({privacy::Mode::kOn})}, Deadline({60}));
  EXPECT_EQ(result.json, "[1],[2]");
}

class KeptPostgresPlan : public KeptPlan {};
INSTANTIATE_TEST_SUITE_P(Sql, KeptPostgresPlan, testing::Values(Dialect::kPostgres), engine_name);

TEST_P(KeptPostgresPlan, ReadsEachStringAnew) {
  const std::string clock = "SELECT TIMESTAMP 'now'";
  const Json before = repeated(clock);
  EXPECT_NE(rows(clock), before);

  database().execute(R"(
    CREATE TYPE stage AS ENUM ('open', 'shut');
    CREATE TABLE t (id INTEGER, stage stage); INSERT INTO t VALUES (1, 'open'), (2, 'shut'))");
  const std::string sql = "SELECT id FROM t WHERE stage = 'open'::stage";
  EXPECT_EQ(repeated(sql)[0][0], 1);
  database().execute(
      "ALTER TYPE stage RENAME VALUE 'open' TO 'new'; "
      "ALTER TYPE stage RENAME VALUE 'shut' TO 'open'");
  EXPECT_EQ(rows(sql)[0][0], 2);
}

TEST_P(KeptPostgresPlan, LosesTheRowsOfARoleThatIsTakenAway) {
  const std::string& url = database().url();
  const std::string login = "login_" + url.substr(url.rfind('/') + 1);
  database().execute(fmt::format(R"(
    CREATE ROLE {0}_board; CREATE ROLE {0} LOGIN PASSWORD 'pw' IN ROLE {0}_board;
    CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1), (2); GRANT SELECT ON t TO {0};
    ALTER TABLE t ENABLE ROW LEVEL SECURITY;
    CREATE POLICY everyone ON t USING (id = 1); CREATE POLICY board ON t TO {0}_board USING (true))",
                                 login));
  start({{"DATABASE_URL", fmt::format("postgresql://{}:pw{}", login, url.substr(url.find('@')))}});
  const std::string sql = "SELECT id FROM t WHERE id > 0 ORDER BY id";
  EXPECT_EQ(repeated(sql).size(), 2);
  database().execute(fmt::format("REVOKE {0}_board FROM {0}", login));
  EXPECT_EQ(rows(sql).size(), 1);
}

TEST_P(KeptPostgresPlan, GivesTheSameValuesBesideOneThatIsCut) {
  database().execute(R"(
    CREATE TABLE t (id INTEGER, size CHAR(3), gap TEXT, body TEXT);
    INSERT INTO t VALUES (1, 'S', NULL, repeat('word ', 20000)))");
  const Json arguments = {{"sql", "SELECT size, gap, body FROM t WHERE id = 1"}, {"limit", 1}};
  const Json first = bridge().call("run_readonly_query", arguments)["rows"][0];
  EXPECT_EQ(first[0], "S  ");
  EXPECT_EQ(first[1], nullptr);
  EXPECT_EQ(bridge().call("run_readonly_query", arguments)["rows"][0], first);
}

TEST(Pooler, HasNothingLeftOnItsSession) {
  const std::string pooler = variable("TEST_POOLER_URL");
  if (pooler.empty()) GTEST_SKIP() << "TEST_POOLER_URL is not set";
  const ScratchDatabase database(Dialect::kPostgres);
  database.execute("CREATE TABLE t AS SELECT i AS id FROM generate_series(1, 20) i");
  const std::string url = pooler + database.url().substr(database.url().rfind('/'));
  Bridge bridge({{"DATABASE_URL", url}});
  for (int id = 1; id <= 20; ++id) {
    const std::string sql = fmt::format("SELECT id FROM t WHERE id = {}", id);
    EXPECT_EQ(bridge.call("run_readonly_query", {{"sql", sql}})["rows"][0][0], id);
  }
  const sql::pg::Rows left = on_postgres(
      url,
      "SELECT name FROM pg_prepared_statements UNION ALL "
      "SELECT name FROM pg_settings WHERE name = 'statement_timeout' AND setting <> '0'");
  EXPECT_EQ(left.size(), 0);
}

}  // namespace
}  // namespace erp_bridge::test
