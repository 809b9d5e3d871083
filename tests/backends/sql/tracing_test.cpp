// Protected values are followed however a view or a query comes to name them.

#include "backends/common/text.h"
#include "tests/backends/sql/fixture.h"

namespace erp_bridge::test {
namespace {

class Tracing : public OnBothEngines {
 protected:
  void SetUp() override {
    OnBothEngines::SetUp();
    if (IsSkipped()) return;
    add_shop();
    database().execute(R"(
      CREATE TABLE employees (id INTEGER PRIMARY KEY, boss_id INTEGER, salary INTEGER, dept TEXT);
      INSERT INTO employees VALUES (1, 2, 73911, 'shop'), (2, 1, 73912, 'shop');
      CREATE TABLE grades (salary INTEGER, id INTEGER);
      INSERT INTO grades VALUES (73911, 1);
      CREATE TABLE customers_old (id INTEGER PRIMARY KEY, email TEXT);
      INSERT INTO customers_old VALUES (1, 'azq-old@example.com'))");
  }

  // The rows of a view with this definition, or the refusal.
  std::string through_view(const std::string& definition) {
    const std::string name = fmt::format("v{}", ++views_);
    database().execute(fmt::format("CREATE VIEW {} AS {}", name, definition));
    const std::string answer = answer_to(bridge(), "SELECT * FROM " + name);
    return answer.starts_with('{') ? Json::parse(answer)["rows"].dump() : answer;
  }

  void expect_view_refused(const std::string& definition, std::string_view reason) {
    EXPECT_TRUE(has(through_view(definition), reason)) << definition;
  }

  void expect_masked(std::initializer_list<const char*> queries) {
    for (const char* sql : queries) EXPECT_TRUE(has(answer_to(bridge(), sql), "is masked")) << sql;
  }

 private:
  int views_ = 0;
};
using SqliteTracing = Tracing;
using PostgresTracing = Tracing;
INSTANTIATE_TEST_SUITE_P(, Tracing, kEngines, engine_name);
INSTANTIATE_TEST_SUITE_P(, SqliteTracing, testing::Values(Dialect::kSqlite), engine_name);
INSTANTIATE_TEST_SUITE_P(, PostgresTracing, testing::Values(Dialect::kPostgres), engine_name);

TEST_P(Tracing, AColumnIsJudgedWithThoseBesideIt) {
  database().execute(R"(
    CREATE TABLE clients (nom TEXT, prenom TEXT, part_no TEXT);
    INSERT INTO clients VALUES ('Zquerel', 'Yzolde', '0815-471100'))");
  EXPECT_EQ(rows("SELECT * FROM clients").dump(), R"([["Z***","Y***","0815-471100"]])");
}

TEST_P(Tracing, FollowsAViewsNamesAsTheEngineDoes) {
  EXPECT_EQ(
      through_view("SELECT * FROM grades JOIN orders USING (id)"),
      is_postgres() ? R"([[1,"***",1,10.5,"drop table"]])" : R"([["***",1,1,10.5,"drop table"]])");
  EXPECT_EQ(through_view("WITH RECURSIVE a AS (SELECT * FROM orders), orders AS (SELECT id, salary "
                         "AS p FROM employees) SELECT * FROM a WHERE id = 1"),
            R"([[1,"***"]])");
  EXPECT_EQ(through_view("SELECT (SELECT x FROM (SELECT 0 AS salary, salary AS x) s) AS y FROM "
                         "employees WHERE id = 1"),
            R"([["***"]])");
  if (is_postgres()) return;
  EXPECT_EQ(through_view("SELECT o.id, c.password AS x FROM (customers c JOIN orders o ON "
                         "o.customer_id = c.id) AS j WHERE o.id = 1"),
            "[[1]]");
  EXPECT_EQ(through_view(R"(SELECT "salary:1" AS x FROM (SELECT * FROM employees a JOIN employees b
                            ON a.boss_id = b.id))"),
            R"([["***"],["***"]])");
  EXPECT_EQ(through_view(R"(SELECT column1 AS x FROM (SELECT salary AS "true" FROM grades))"),
            R"([["***"]])");
  EXPECT_EQ(through_view("WITH a AS (SELECT * FROM orders), orders AS (SELECT id, salary p FROM "
                         "grades) SELECT * FROM a"),
            R"([[1,"***"]])");
  EXPECT_EQ(
      through_view("SELECT e.id, j.value FROM employees e, json_each('[5]') j WHERE e.id = 1"),
      "[[1,5]]");
  expect_view_refused("WITH w AS (SELECT salary AS s) SELECT (SELECT s FROM w) AS x FROM employees",
                      "cannot be traced");
  expect_view_refused(
      "WITH w(a, b, c, d, e, f, g, h, i, j) AS (SELECT * FROM json_each('[1]'), grades) "
      "SELECT i + 0 AS x FROM w",
      "cannot be traced");
  expect_view_refused(
      "SELECT (WITH w AS (SELECT salary + 0 AS s) SELECT (SELECT s FROM w) FROM grades) AS x FROM "
      "(SELECT 0 AS salary)",
      "cannot be traced");
  expect_view_refused("SELECT a.id FROM orders a JOIN orders b ON e.salary > 5 JOIN employees e",
                      "picks rows");
}

TEST_P(Tracing, StillReadsOrdinaryViews) {
  EXPECT_EQ(
      through_view("WITH RECURSIVE t AS (SELECT id, salary, 0 AS n FROM employees WHERE id = 1 "
                   "UNION ALL SELECT t.id, t.salary, t.n + 1 FROM t WHERE n < 1) SELECT * FROM t"),
      R"([[1,"***",0],[1,"***",1]])");
  EXPECT_EQ(through_view("SELECT email, rank() OVER (ORDER BY n) AS r FROM (SELECT id, email, "
                         "count(*) AS n FROM customers_old GROUP BY id, email) s"),
            R"([["a***@example.com",1]])");
  EXPECT_EQ(
      through_view("SELECT c.id, email, (SELECT sum(total) FROM orders o WHERE o.customer_id = "
                   "c.id) AS t FROM customers_old c WHERE email IS NOT NULL"),
      R"([[1,"a***@example.com",30.5]])");
}

TEST_P(PostgresTracing, PutsTheColumnsOfUsingWherePostgresDoes) {
  database().execute("CREATE VIEW v AS SELECT a, b FROM (grades JOIN orders USING (id)) x(a, b)");
  EXPECT_EQ(rows("SELECT * FROM v"), Json::parse(R"([[1,"***"]])"));
  expect_masked({"SELECT * FROM grades JOIN orders USING (id) ORDER BY 2"});
}

TEST_P(Tracing, RefusesAViewThatPicksRowsByAProtectedOrder) {
  expect_view_refused(
      "SELECT id, row_number() OVER () AS n FROM (SELECT id FROM employees ORDER BY salary) s",
      "picks rows");
  EXPECT_EQ(through_view("SELECT dept, max(salary) AS m, count(*) AS n FROM employees GROUP BY 1"),
            R"([["shop","***",2]])");
  EXPECT_EQ(through_view("SELECT upper(dept) AS d, max(salary) AS m FROM employees GROUP BY d"),
            R"([["SHOP","***"]])");
  if (is_postgres()) {
    expect_view_refused(
        "SELECT DISTINCT ON (dept) dept, id FROM employees ORDER BY dept, salary DESC",
        "picks rows");
    expect_view_refused("SELECT ARRAY(SELECT id FROM employees ORDER BY salary) AS a",
                        "picks rows");
    EXPECT_EQ(through_view("SELECT DISTINCT ON (dept) id, salary FROM employees ORDER BY dept, id"),
              R"([[1,"***"]])");
    return;
  }
  for (const char* definition :
       {"SELECT dept, id, max(salary) m FROM employees GROUP BY dept",
        "SELECT id FROM employees GROUP BY dept ORDER BY min(salary)",
        "SELECT *, max(salary) m FROM employees",
        "SELECT (SELECT id FROM employees ORDER BY salary DESC) AS top",
        "SELECT id FROM (SELECT * FROM employees ORDER BY salary) GROUP BY dept"}) {
    expect_view_refused(definition, "picks rows");
  }
}

TEST_P(Tracing, ComparesMasksOnlyBesideTheKeyOfOneTable) {
  for (const char* operation : {"EXCEPT", "INTERSECT", "UNION"}) {
    const std::string start = fmt::format("SELECT id, email FROM customers {} ", operation);
    expect_masked({(start + "SELECT id, email FROM customers_old").c_str(),
                   (start + "SELECT 1, 'a***@example.com'").c_str(),
                   (start + "SELECT a.id, b.email FROM customers a, customers b").c_str()});
  }
  EXPECT_EQ(
      rows("SELECT id, email FROM customers EXCEPT SELECT id, email FROM customers WHERE id > 1"),
      Json::parse(R"([[1,"a***@example.com"]])"));
  EXPECT_EQ(rows("SELECT email FROM customers UNION ALL SELECT email FROM customers_old").size(),
            4);
}

TEST_P(Tracing, SeesAMaskInEveryWayOfWritingATerm) {
  expect_masked({"SELECT email, count(*) FROM customers GROUP BY (1)",
                 "SELECT email, count(*) FROM customers GROUP BY 01",
                 "SELECT id, salary FROM employees ORDER BY (2) DESC LIMIT 1",
                 "SELECT id, salary AS dept FROM employees ORDER BY (dept)",
                 R"(WITH RECURSIVE a AS (SELECT count(*) AS n FROM b WHERE email LIKE 'azq%'),
                    b AS (SELECT * FROM customers) SELECT * FROM a)"});
  if (is_postgres()) {
    expect_masked({"SELECT email, city, count(*) FROM customers GROUP BY (1, 2)",
                   "SELECT email, count(*) FROM customers GROUP BY ROLLUP (1)",
                   "SELECT id, email FROM customers GROUP BY CUBE (1, 2)",
                   "SELECT id, email FROM customers GROUP BY GROUPING SETS ((1), (2))",
                   "SELECT id, salary FROM employees ORDER BY 2 USING >"});
    EXPECT_EQ(rows("SELECT id, email FROM customers GROUP BY ROLLUP ((id, email))").size(), 4);
    EXPECT_TRUE(has(refusal(R"(SELECT 1 FROM customers WHERE U&"\0065mail" = 'a')"), "plainly"));
    return;
  }
  expect_masked(
      {"SELECT count(*) FROM (customers c JOIN orders o ON o.customer_id = c.id) j WHERE "
       "c.email LIKE 'azq%'",
       "SELECT id, salary FROM employees ORDER BY +0x2 COLLATE NOCASE",
       "SELECT c.email AS e FROM orders JOIN customers c ON e = note"});
}

TEST_P(Tracing, RunsOrdinaryGroupsAndNullTests) {
  EXPECT_EQ(rows("SELECT id FROM customers WHERE (email) IS NULL"), Json::parse("[[3]]"));
  EXPECT_EQ(rows("SELECT count((email)) FROM customers c WHERE NOT ((c.phone)) IS NULL")[0][0], 1);
  expect_masked({"SELECT id FROM customers WHERE upper(email) IS NULL"});
  if (!is_postgres()) return;
  database().execute(R"(ALTER TABLE customers_old ADD doc json DEFAULT '{"a":  1}')");
  const std::string from = " FROM customers_old c JOIN orders o ON o.customer_id = c.id GROUP BY ";
  const Json all = query("SELECT c.*, count(*)" + from + "c.id");
  EXPECT_EQ(all["rows"], Json::parse(R"([[1,"a***@example.com","{\"a\":  1}",2]])"));
  EXPECT_EQ(pluck(all["columns"], "name"), (Json{"id", "email", "doc", "count"}));
  EXPECT_EQ(rows("SELECT doc->>'a', json_agg(doc->'a')::text, doc" + from + "c.id")[0],
            Json::parse(R"(["1","[1, 1]","{\"a\":  1}"])"));
  EXPECT_EQ(rows("SELECT c.email, count(*)" + from + "(c.id, note)").size(), 2);
  EXPECT_EQ(rows("SELECT c.email, count(*)" + from + "DISTINCT c.id")[0][1], 2);
}

TEST_P(Tracing, ProtectsAForeignKeyAsWhatItRefersTo) {
  database().execute(R"(
    CREATE TABLE patients (ssn TEXT PRIMARY KEY);
    CREATE TABLE files (ref TEXT PRIMARY KEY REFERENCES Patients);
    CREATE TABLE visits (id INTEGER, file_ref TEXT REFERENCES files (REF), after_id INTEGER REFERENCES orders);
    INSERT INTO patients VALUES ('zq73917391'); INSERT INTO files VALUES ('zq73917391');
    INSERT INTO visits VALUES (1, 'zq73917391', 2))");
  EXPECT_EQ(rows("SELECT * FROM visits"), Json::parse(R"([[1,"***91",2]])"));
  start({{"PII_REVEAL", "patients.ssn"}});
  EXPECT_EQ(rows("SELECT file_ref FROM visits")[0][0], "zq73917391");
}

TEST_P(SqliteTracing, SamplesAllOfASqliteTableAndItsBlobs) {
  database().execute(R"(
    CREATE TABLE signups (id INTEGER PRIMARY KEY, middle TEXT, val BLOB);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 60000)
    INSERT INTO signups SELECT i, iif(i BETWEEN 25000 AND 35000, 'zq@example.com', NULL),
      CAST('zq@example.com' AS BLOB) FROM n;
    CREATE TABLE keyed (id INTEGER PRIMARY KEY, late TEXT) WITHOUT ROWID;
    INSERT INTO keyed SELECT id, middle FROM signups WHERE id <= 25010)");
  expect_masked({"SELECT upper(middle) FROM signups", "SELECT CAST(val AS TEXT) FROM signups",
                 "SELECT upper(late) FROM keyed"});
}

TEST_P(Tracing, KnowsTheKeyThatAViewCarries) {
  database().execute(R"(
    CREATE VIEW spend AS SELECT c.id, o.id AS order_id, email, total AS t
      FROM customers c JOIN orders o ON o.customer_id = c.id;
    CREATE VIEW pairs AS SELECT a.id, b.email FROM customers a, customers b)");
  EXPECT_EQ(rows("SELECT id, email, sum(t) FROM spend GROUP BY id, email ORDER BY id")[0],
            Json::parse(R"([1,"a***@example.com",30.5])"));
  expect_masked({"SELECT id, email FROM pairs GROUP BY id, email",
                 "SELECT a.id, b.email FROM spend a, spend b GROUP BY 1, 2"});
}

TEST_P(Tracing, TakesNoMisspeltColumnForAString) {
  database().execute(is_postgres()
                         ? "CREATE VIEW v5 AS SELECT * FROM orders WHERE note = 'plain'"
                         : R"(CREATE VIEW v5 AS SELECT * FROM orders WHERE note = "plain")");
  for (const char* sql :
       {R"(SELECT sum(CASE WHEN note = 'plain' THEN "totl" ELSE 0 END) FROM orders)",
        R"(SELECT CASE WHEN id = 1 THEN "gross" ELSE 0 END FROM orders)",
        R"(SELECT count(*) FROM orders JOIN customers c ON c.id = "customerid")",
        R"(SELECT count(*) FROM orders WHERE total > "minimum")",
        R"(SELECT count(*) FROM orders WHERE total IN (1, "minimum"))",
        R"(SELECT count(*) FROM orders, customers WHERE city = "notes")",
        R"(SELECT date("ordered") FROM orders)", R"(SELECT sum("totl") FROM v5)",
        R"(SELECT sum("plain") FROM v5)"}) {
    EXPECT_TRUE(has(answer_to(bridge(), sql), "There is no column")) << sql;
  }
  if (is_postgres()) return;
  EXPECT_EQ(rows(R"(SELECT sum("total") FROM v5 WHERE "note" IN ("plain", "other"))")[0][0], 6);
  EXPECT_EQ(rows(R"(SELECT CASE WHEN total > 9 THEN "High" ELSE "Low" END FROM orders)")[0][0],
            "High");
  std::string many = R"("q")";
  for (int i = 0; i < 3000; ++i) many += fmt::format(R"(, "q{}")", i);
  EXPECT_TRUE(has(refusal("SELECT 1 FROM orders WHERE note IN (" + many + ")"), "single quotes"));
}

TEST_P(SqliteTracing, TakesOnlyTheWidthsOfPrintfForItsSize) {
  EXPECT_EQ(rows("SELECT printf('%d%% %.*f', 7000000, 2, 1500000.5)")[0][0], "7000000% 1500000.50");
  EXPECT_TRUE(has(refusal("SELECT printf('%lld%%%.*c', 1, 2000000000, 'x')"), "too large"));
}

TEST_P(Tracing, AColumnCalledLastIsNoSortOrder) {
  expect_masked(
      {"SELECT id FROM (SELECT id, city, email AS last FROM customers) c ORDER BY city || last"});
  EXPECT_EQ(rows("SELECT id AS last, email FROM customers ORDER BY last DESC NULLS LAST")[0][0], 3);
}

TEST_P(Tracing, AMaskIsMarkedUnderARepeatedName) {
  const Json columns =
      query("SELECT * FROM (SELECT email, city AS email, email FROM customers) c")["columns"];
  EXPECT_FALSE(columns[1].contains("protection"));
  EXPECT_EQ(columns[2].value("protection", ""), "masked");
}

TEST_P(PostgresTracing, NoKeywordHidesAColumn) {
  expect_masked({
      "SELECT city OPERATOR(pg_catalog.=) email FROM customers",
      "SELECT n FROM customers, ROWS FROM (length(email)) n",
      "SELECT id FROM ROWS FROM (generate_series(1, 1)) n, customers WHERE email LIKE 'azq%'",
      "SELECT (SELECT count(*) FROM orders TABLESAMPLE system (length(email))) FROM customers",
      "SELECT id AS union FROM customers WHERE email LIKE 'azq%'",
      "SELECT id AS as FROM customers WHERE email LIKE 'azq%'",
      "SELECT id distinct FROM customers WHERE email LIKE 'azq%'",
      R"(SELECT c.except FROM customers c ("except") WHERE email LIKE 'azq%')",
  });
}

}  // namespace
}  // namespace erp_bridge::test
