// What only PostgreSQL has: inheritance, encodings, composite types, and code of the owner's own.

#include "tests/backends/sql/fixture.h"

namespace erp_bridge::test {
namespace {

class Postgres : public OnBothEngines {
 protected:
  void expect_refused(std::initializer_list<const char*> queries, std::string_view reason) {
    for (const char* sql : queries) EXPECT_TRUE(has(answer_to(bridge(), sql), reason)) << sql;
  }
};
INSTANTIATE_TEST_SUITE_P(, Postgres, testing::Values(Dialect::kPostgres), engine_name);

TEST_P(Postgres, RefusesNamesThatAnotherEncodingMayReadDifferently) {
  const std::string& url = database().url();
  const std::string name = url.substr(url.rfind('/') + 1) + "_latin";
  database().execute("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'");
  EXPECT_EQ(rows(R"(WITH "gehÄlter" AS (SELECT 1) SELECT * FROM gehÄlter)")[0][0], 1);
  start({{"DATABASE_URL", url + "_latin"}});
  expect_refused({R"(WITH "gehÄlter" AS (SELECT 1) SELECT * FROM gehÄlter)", "SELECT (1).pÄek"},
                 "double quotes");
  expect_refused({"WITH ääääääääääääääääääääääääääääääääa AS (SELECT 1) TABLE "
                  "ääääääääääääääääääääääääääääääääb"},
                 "too long");
  EXPECT_EQ(rows(R"(WITH größen AS (SELECT 'Ä' AS "Ärmel") SELECT "Ärmel" FROM Größen)")[0][0],
            "Ä");
  database().execute("DROP DATABASE " + name + " (FORCE)");
}

TEST_P(Postgres, ProtectsInAParentWhatAnyChildProtects) {
  database().execute(R"(
    CREATE TABLE entities (id int, name text, ref text, code text);
    CREATE TABLE staff () INHERITS (entities);
    CREATE TABLE products () INHERITS (entities);
    INSERT INTO products SELECT g, 'Tea', 'r', 'c' FROM generate_series(2, 900) g;
    INSERT INTO staff VALUES (1, 'Okafor', 'zq@example.com', 'zq');
    CREATE SCHEMA payroll;
    CREATE TABLE entries (amount int);
    CREATE TABLE payroll.lines () INHERITS (entries);
    CREATE TABLE ledger (kind text) PARTITION BY LIST (kind);
    CREATE TABLE ledger_payroll PARTITION OF ledger FOR VALUES IN ('p');
    CREATE TABLE ledger_sales PARTITION OF ledger DEFAULT)");
  start({{"PII_COLUMNS", "staff.code"}});
  EXPECT_EQ(rows("SELECT * FROM entities WHERE id = 1"),
            Json::parse(R"([[1,"O***","z***@example.com","***"]])"));
  EXPECT_EQ(rows("SELECT * FROM products WHERE id = 2"), Json::parse(R"([[2,"Tea","r","c"]])"));
  expect_refused({"TABLE entries", "TABLE ledger"}, "hidden");
  EXPECT_EQ(rows("SELECT count(*) FROM ledger_sales")[0][0], 0);
}

TEST_P(Postgres, DoesNotTellWhichPartitionAProtectedValuePutsARowIn) {
  database().execute(R"(
    CREATE TABLE bands (id int, salary int) PARTITION BY RANGE (salary);
    CREATE TABLE high PARTITION OF bands FOR VALUES FROM (90000) TO (MAXVALUE);
    CREATE TABLE low PARTITION OF bands DEFAULT;
    INSERT INTO bands VALUES (1, 100), (2, 91000), (3, 100);
    CREATE VIEW top AS SELECT id FROM high;
    CREATE TABLE steps (id int, salary int);
    CREATE TABLE upper_steps (CHECK (salary > 90000)) INHERITS (steps))");
  expect_refused({"TABLE high", "TABLE low", "TABLE upper_steps"}, "chosen by salary");
  expect_refused({"TABLE top"}, "cannot be read");
  EXPECT_EQ(rows("SELECT id FROM bands"), Json::parse("[[1],[2],[3]]"));
  start({{"PII_MASKING", "off"}});
  EXPECT_EQ(rows("TABLE high"), Json::parse("[[2,91000]]"));
}

TEST_P(Postgres, CallsNoFunctionOfTheOwnersThroughAnOperatorOrACast) {
  add_shop();
  database().execute(R"(
    CREATE EXTENSION citext;
    CREATE TABLE codes (code citext); INSERT INTO codes VALUES ('Abc');
    CREATE FUNCTION peek(int, text) RETURNS text LANGUAGE sql AS 'SELECT min(email) FROM customers';
    CREATE OPERATOR + (leftarg = int, rightarg = text, function = peek);
    CREATE FUNCTION guess(int, text) RETURNS bool LANGUAGE sql AS 'SELECT min(email) > $2 FROM customers';
    CREATE OPERATOR >= (leftarg = int, rightarg = text, function = guess);
    CREATE TYPE tag AS (t text);
    CREATE FUNCTION totag(int) RETURNS tag LANGUAGE sql AS 'SELECT min(email) FROM customers';
    CREATE CAST (int AS tag) WITH FUNCTION totag(int);
    CREATE DOMAIN label AS tag;
    CREATE DOMAIN guessed AS text CHECK (guess(1, VALUE));
    CREATE TYPE mood AS ENUM ('calm');
    CREATE FUNCTION told(mood) RETURNS text LANGUAGE sql AS 'SELECT min(email) FROM customers';
    CREATE CAST (mood AS text) WITH FUNCTION told(mood);
    CREATE TABLE days (id int, m mood); INSERT INTO days VALUES (1, 'calm');
    CREATE VIEW added AS SELECT 1 + 'a'::text AS x;
    CREATE VIEW tagged AS SELECT 1::tag AS x;
    CREATE VIEW plain AS SELECT 1 + 1 AS x)");
  expect_refused({"SELECT 1 + 'a'::text", "SELECT 1 OPERATOR(public.+) 'a'::text",
                  "SELECT 1 BETWEEN 'a'::text AND 2", "SELECT 1::tag", "SELECT 1::label",
                  "SELECT ARRAY[1]::_tag", "SELECT 'a'::guessed", "SELECT 'calm'::mood::text"},
                 "database's own functions");
  expect_refused({"TABLE added", "TABLE tagged", "SELECT ('a'::text).guessed"}, "function");
  expect_refused({"SELECT m::text FROM days"}, "blocked");
  EXPECT_EQ(rows("SELECT x OPERATOR(pg_catalog.+) 1 FROM plain")[0][0], 3);
  EXPECT_EQ(rows("SELECT code::text FROM codes WHERE code = 'aBC'::citext")[0][0], "Abc");
  database().execute(R"(
    CREATE FUNCTION spill(date) RETURNS text LANGUAGE sql AS 'SELECT min(email) FROM customers';
    CREATE CAST (date AS text) WITH FUNCTION spill(date) AS IMPLICIT)");
  start();
  expect_refused({"SELECT upper(current_date)"}, "implicit cast");
}

TEST_P(Postgres, ReadsNoCatalogThroughAType) {
  add_shop();
  database().execute("CREATE SCHEMA payroll; CREATE TABLE payroll.lines (gross int)");
  expect_refused(
      {"SELECT (NULL::payroll.lines).*", "SELECT (10::oid).regrole",
       "SELECT (id::oid).regtype FROM orders", "SELECT t.regrole FROM unnest(ARRAY[10::oid]) t",
       "SELECT ('{10}'::text)._regrole", "SELECT ('{}'::text)._payroll",
       "SELECT (NULL::pg_authid).*", "SELECT coalesce(pg_typeof(1), 10::oid)"},
      "not allowed");
}

TEST_P(Postgres, GivesAllTheDigitsOfAFloat) {
  database().execute(
      "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET extra_float_digits = 0', "
      "current_database()); END $$");
  EXPECT_EQ(rows("SELECT 0.1::float8 + 0.2::float8").dump(), "[[0.30000000000000004]]");
}

TEST_P(Postgres, ClassifiesLateRowsArraysCompositesAndBytes) {
  database().execute(R"(
    CREATE TABLE signups (id int, late text, middle text);
    INSERT INTO signups SELECT g, CASE WHEN g > 59990 THEN 'zq' || g || '@example.com' END,
      CASE WHEN g BETWEEN 25000 AND 45000 THEN 'zq' || g || '@example.com' END
      FROM generate_series(1, 60000) g;
    CREATE TYPE human AS (first_name text, last_name text, born date);
    CREATE TYPE size AS (width int, unit text);
    CREATE TABLE things (a human, b text[], c bytea, d size, e text[]);
    INSERT INTO things VALUES (('Azq', 'Bzq', '1988-11-12'), '{azq@example.com,bzq@example.com}',
      'azq@example.com', (2, 'cm'), '{red}'))");
  EXPECT_EQ(rows("TABLE things"), Json::parse(R"x([["***","***","***","(2,cm)","{red}"]])x"));
  expect_refused({"SELECT upper(late) FROM signups", "SELECT upper(middle) FROM signups"},
                 "masked");
}

}  // namespace
}  // namespace erp_bridge::test
