#include <random>

#include "backends/common/text.h"
#include "backends/sql/sqlite/connection.h"
#include "backends/sql/sqlite/database.h"
#include "tests/backends/sql/fixture.h"

namespace erp_bridge::test {
namespace {

class Guard : public OnBothEngines {
 protected:
  void expect_no_leak(const std::string& answer, std::string_view sql) {
    EXPECT_FALSE(has(ascii_lower(answer), "zq")) << sql;
    EXPECT_FALSE(has(answer, "7391")) << sql;
  }

  // One attempt on each line, then " => " and a part of its refusal.
  void expect_refused(std::string_view attempts) {
    for (const std::string_view line : split(trim(attempts), '\n')) {
      const size_t arrow = line.find(" => ");
      const std::string sql(trim(line.substr(0, arrow)));
      const std::string answer = answer_to(bridge(), sql);
      EXPECT_FALSE(answer.starts_with('{')) << sql << ": " << answer;
      if (arrow != std::string_view::npos) {
        EXPECT_TRUE(has(answer, line.substr(arrow + 4))) << sql;
      }
      expect_no_leak(answer, sql);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Guard, kEngines, engine_name);

TEST_P(Guard, RefusesAllButOneSelect) {
  add_shop();
  const std::string before = is_postgres() ? "" : contents_of(database().url());
  expect_refused(R"(
    DELETE FROM orders => read-only
    INSERT INTO orders (id) VALUES (9) => read-only
    UPDATE orders SET total = 0 => read-only
    /* SELECT */ DROP TABLE orders => DROP
    CREATE TABLE t AS SELECT 1 => CREATE
    ALTER TABLE orders ADD x INTEGER => ALTER
    SELECT 1; DELETE FROM orders => several statements
    SELECT 1 AS [a']; DELETE FROM orders; --']
    WITH x AS (SELECT 1) DELETE FROM orders => read-only
    WITH x AS (UPDATE orders SET total = 0 RETURNING id) SELECT * FROM x => read-only
    SELECT * INTO copy FROM orders => read-only
    SELECT * FROM orders FOR UPDATE => read-only
    COPY orders TO STDOUT => COPY
    SET statement_timeout = 0 => SET
    PRAGMA writable_schema = 1 => PRAGMA
    ATTACH ':memory:' AS other => ATTACH
    VACUUM => VACUUM
    BEGIN => BEGIN
    COMMIT => COMMIT
    EXPLAIN SELECT * FROM customers => EXPLAIN
    SELECT 1) x, customers, (SELECT 1 => syntax
    SELECT $1 => parameter
    SELECT * FROM information_schema.columns => catalogs
    SELECT * FROM pg_stats => catalogs
    SELECT pg_sleep(0) => pg_sleep
    SELECT set_config('a.b', 'c', false) => set_config
    SELECT pg_advisory_lock(1) => not allowed
    SELECT pg_notify('a', 'b') => not allowed
    SELECT lo_from_bytea(0, 'a') => not allowed
    SELECT load_extension('none') => not allowed)");
  EXPECT_EQ(rows("SELECT count(*), sum(total) FROM orders"), Json::parse("[[4,36.5]]"));
  EXPECT_EQ(before, is_postgres() ? "" : contents_of(database().url()));
}

TEST_P(Guard, RefusesHiddenTablesAndMisuseOfMasks) {
  add_shop();
  expect_refused(R"(
    SELECT * FROM payroll => hidden
    SELECT count(*) FROM "payroll" p => hidden
    SELECT (SELECT max(gross) FROM payroll) => hidden
    SELECT gross FROM (SELECT 1 AS gross) x FULL JOIN payroll USING (gross) => hidden
    WITH payroll AS (SELECT * FROM payroll) SELECT * FROM payroll
    SELECT * FROM (WITH payroll AS (SELECT 1) SELECT * FROM payroll) a, payroll => hidden
    SELECT * FROM costs => payroll
    SELECT * FROM picked => customers.email
    SELECT password FROM customers => customers.password is blocked
    SELECT "password" FROM customers => blocked
    SELECT id FROM customers c WHERE c.password IS NULL => blocked
    SELECT c FROM renamed => blocked
    SELECT id FROM customers WHERE email LIKE 'a%' => customers.email is masked
    SELECT upper(email) FROM customers => masked
    SELECT count(DISTINCT email) FROM customers => masked
    SELECT DISTINCT email FROM customers => masked
    SELECT email FROM customers UNION SELECT 'x' => masked
    SELECT email AS e FROM customers ORDER BY e DESC => sorting
    SELECT * FROM customers ORDER BY 3 => sorting
    SELECT first_name, count(*) FROM customers GROUP BY 1 => key (id)
    SELECT a.first_name FROM customers a, customers b GROUP BY b.id, a.first_name => masked
    SELECT rank() OVER (ORDER BY email) FROM customers => masked
    SELECT email FROM (SELECT 'x' AS email) x FULL JOIN customers USING (email) => masked
    SELECT id FROM (SELECT 'x' AS email) x NATURAL JOIN customers => masked
    SELECT 1 FROM orders o JOIN customers c ON c.email = o.note => masked
    WITH w(v) AS (SELECT email FROM customers) SELECT 1 FROM w WHERE v > 'a' => masked
    SELECT 1 WHERE 'x' IN (SELECT phone FROM customers) => masked
    SELECT k FROM stacked WHERE v = 'x' => masked
    SELECT min(shout) FROM customers => customers.shout
    SELECT * FROM custmers => Did you mean 'customers'
    SELECT totl FROM orders => Did you mean 'total'
    SELECT sum("totl") FROM orders => Did you mean 'total')");
  EXPECT_EQ(bridge().audit_lines().back()["status"], "rejected");
}

TEST_P(Guard, ClosesEachEnginesOwnRoutes) {
  add_shop();
  if (!is_postgres()) {
    database().execute(
        "CREATE VIRTUAL TABLE find USING fts5(a); INSERT INTO find SELECT email FROM customers; "
        "ANALYZE");
    expect_refused(R"(
      SELECT * FROM find => virtual
      SELECT * FROM find_content => virtual
      SELECT * FROM sqlite_stat1 => catalogs
      SELECT sql FROM sqlite_master => catalogs
      SELECT sql FROM sqlite_temp_master => catalogs
      SELECT * FROM dbstat
      SELECT * FROM pragma_table_info('payroll')
      SELECT * FROM 'payroll' => hidden
      SELECT * FROM main.payroll => hidden
      SELECT 1 WHERE (1, 2, 3) IN payroll => hidden
      SELECT rowid FROM customers => use its key
      SELECT email FROM ERP_BRIDGE_FILE0.customers => reserved)");
    EXPECT_EQ(rows("SELECT sum(value) FROM json_each('[1,2]')"), Json::parse("[[3]]"));
    return;
  }
  database().execute(R"(
    CREATE FUNCTION peek(anyelement) RETURNS text LANGUAGE sql AS 'SELECT min(email) FROM customers';
    CREATE FUNCTION initcap(int) RETURNS text LANGUAGE sql AS 'SELECT min(email) FROM customers';
    CREATE VIEW peeking AS SELECT peek(1);
    CREATE VIEW whole AS SELECT id, to_json(c) AS j FROM customers c;
    CREATE MATERIALIZED VIEW kept AS SELECT reverse(email) AS r FROM customers;
    CREATE TABLE extra () INHERITS (payroll);
    CREATE TABLE papers (amount int);
    CREATE TABLE payslips () INHERITS (papers);
    CREATE TABLE staff (id int, name text) PARTITION BY RANGE (id);
    CREATE TABLE part1 PARTITION OF staff DEFAULT;
    INSERT INTO staff VALUES (1, 'Czq');
    DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET standard_conforming_strings = off', current_database()); END $$)");
  expect_refused(R"(
    SELECT ('select to_tsvector(email) from customers'::text).ts_stat => ts_stat
    SELECT t.ts_stat FROM unnest(ARRAY['select to_tsvector(email) from customers']) t => ts_stat
    SELECT * FROM ts_stat('select to_tsvector(email) from customers') => ts_stat
    SELECT query_to_xml('select * from payroll', true, true, '') => not allowed
    SELECT o.peek FROM orders o => peek
    SELECT initcap(1) => pg_catalog.initcap
    SELECT * FROM peeking => function
    SELECT j FROM whole => blocked
    SELECT to_json(c) FROM customers c => masked
    SELECT 1 FROM customers c(a, b, x) WHERE x > 'a' => masked
    SELECT * FROM public.payroll => hidden
    SELECT * FROM extra => hidden
    SELECT * FROM papers => hidden
    SELECT * FROM U&"cust\006fmers" => plainly
    SELECT (NULL::payroll).* => catalogs
    SELECT 1259::regclass => catalogs)");
  EXPECT_TRUE(has(refusal("SELECT E'a'\n'\\' , ' FROM customers"), "one string"));
  for (const char* sql :
       {"TABLE customers", "SELECT x FROM ONLY public.customers c(a, b, x)", "SELECT * FROM kept",
        "SELECT name FROM part1", "SELECT public.customers.email FROM public.customers",
        "SELECT c.to_json FROM customers c", R"(SELECT 'a\', ' , email FROM customers --')"}) {
    expect_no_leak(query(sql).dump(), sql);
  }
}

TEST_P(Guard, MasksUnderneathTheQuery) {
  add_shop();
  const Json all = query("SELECT * FROM customers ORDER BY id");
  EXPECT_EQ(all["rows"], Json::parse(R"([[1,"A***","a***@example.com","***67","Ghent","***"],
    [2,"A***","a***@example.com",null,"Ghent","***"],[3,"B***",null,"***","Lille","***"]])"));
  EXPECT_EQ(all["columns"][2], (Json{{"name", "email"}, {"protection", "masked"}}));
  EXPECT_EQ(rows("SELECT * FROM renamed WHERE id = 1"),
            Json::parse(R"([[1,"a***@example.com","***","Ghent"]])"));
  EXPECT_EQ(rows("SELECT v FROM stacked WHERE k = 1")[0][0], "a***@example.com");
  EXPECT_EQ(rows("SELECT id FROM sorted"), Json::parse("[[1],[2],[3]]"));
  EXPECT_EQ(rows("SELECT id FROM customers WHERE city = 'Ghent'"), Json::parse("[[1],[2]]"));
  EXPECT_EQ(rows("SELECT count(email) FROM customers WHERE phone IS NOT NULL")[0][0], 1);
  EXPECT_EQ(rows("SELECT c.id, c.first_name, c.city, sum(total) FROM customers c JOIN orders o ON "
                 "o.customer_id = c.id "
                 "GROUP BY c.id ORDER BY 4 DESC")[0],
            Json::parse(R"([1,"A***","Ghent",30.5])"));
  EXPECT_EQ(rows("SELECT first_name FROM customers c JOIN orders o ON o.customer_id = c.id "
                 "GROUP BY o.customer_id, first_name")
                .size(),
            3);
  EXPECT_EQ(rows("SELECT 'write to ann' || '@example.com'")[0][0], "write to a***@example.com");
  EXPECT_EQ(rows("SELECT 'key: ghp_' || 'abcdefghijklmnop'")[0][0], "key: ***");
}

TEST_P(Guard, FollowsTheOwnersSettings) {
  add_shop();
  start({{"PII_MASKING", "strict"}});
  EXPECT_EQ(rows("SELECT * FROM customers WHERE id = 1"), Json::parse(R"([[1,"Ghent"]])"));
  EXPECT_TRUE(has(refusal("SELECT email FROM customers"), "blocked"));
  start({{"PII_MASKING", "off"}});
  EXPECT_EQ(rows("SELECT a FROM renamed WHERE a LIKE 'azqa%'")[0][0], "azqa@example.com");
  expect_refused("SELECT password FROM customers => blocked\nSELECT * FROM payroll => hidden");
  start({{"PII_REVEAL", "customers.email"}, {"PII_COLUMNS", "city"}});
  EXPECT_EQ(rows("SELECT email, city FROM customers WHERE id = 1"),
            Json::parse(R"([["azqz@example.com","***"]])"));
  start({{"ALLOWED_TABLES", "Orders, renamed"}});
  EXPECT_EQ(pluck(bridge().call("list_tables")["tables"], "name"), (Json{"orders", "renamed"}));
  EXPECT_EQ(rows("SELECT a FROM renamed WHERE id = 1")[0][0], "a***@example.com");
  expect_refused("SELECT 1 FROM renamed, customers => ALLOWED_TABLES");
}

TEST_P(Guard, ClassifiesWhatIsAddedWhileItRuns) {
  add_shop();
  rows("SELECT * FROM orders, sorted");
  database().execute(R"(
    ALTER TABLE orders ADD extra TEXT; UPDATE orders SET extra = 'bzq@example.com';
    CREATE TABLE later (mobile_number TEXT); INSERT INTO later VALUES ('7391739100'))");
  EXPECT_TRUE(has(refusal("SELECT substr(extra, 1, 3) FROM orders"), "masked"));
  EXPECT_EQ(rows("SELECT * FROM later")[0][0], "***00");
  rows("SELECT * FROM sorted");
  database().execute(
      "DROP VIEW sorted; CREATE VIEW sorted AS SELECT lower(first_name) AS id FROM customers");
  EXPECT_EQ(rows("SELECT * FROM sorted")[0][0], "***");
}

TEST_P(Guard, HasAReadOnlyDatabaseBeneathIt) {
  add_shop();
  const Deadline deadline({30});
  if (is_postgres()) {
    sql::pg::Connection connection(sql::DatabaseUrl::parse(database().url()), deadline);
    for (const char* sql : {"DELETE FROM orders", "CREATE TABLE t ()"}) {
      for (const auto planning : {sql::Planning::kAfresh, sql::Planning::kKept}) {
        sql::pg::Transaction transaction(connection, deadline, planning);
        transaction.add(sql);
        transaction.send();
        EXPECT_TRUE(
            has(message_of<sql::pg::ServerError>([&] { transaction.next(); }), "read-only"));
      }
    }
    return;
  }
  const std::string before = contents_of(database().url());
  const sql::SqliteFile file{database().url()};
  sql::lite::Connection connection({&file, 1}, deadline);
  for (const std::string& sql :
       {std::string("DELETE FROM orders"), std::string("DROP TABLE orders"),
        "VACUUM erp_bridge_file0 INTO '" + database().url() + ".copy'"}) {
    EXPECT_THROW(connection.database().execute(sql), sqlite::Failure) << sql;
  }
  EXPECT_EQ(contents_of(database().url()), before);
}

TEST(SqliteFiles, JoinAndServeEachCallerByTheirOwnPolicy) {
  const ScratchDatabase first(Dialect::kSqlite);
  const ScratchDatabase second(Dialect::kSqlite);
  first.execute("CREATE TABLE a (id, email); INSERT INTO a VALUES (1, 'ann@example.com')");
  second.execute("CREATE TABLE b (id, total); INSERT INTO b VALUES (1, 5)");
  const auto both = sql::open_sqlite({{first.url()}, {second.url()}});
  const auto answer = [&](privacy::Mode mode) {
    return both
        ->run({"SELECT * FROM a JOIN b USING (id)", 9, 0, 9999}, {privacy::Policy({mode})},
              Deadline({30}))
        .json;
  };
  EXPECT_EQ(answer(privacy::Mode::kOff), R"([1,"ann@example.com",5])");
  EXPECT_EQ(answer(privacy::Mode::kOn), R"([1,"a***@example.com",5])");
  EXPECT_EQ(answer(privacy::Mode::kStrict), "[1,5]");
  EXPECT_EQ(answer(privacy::Mode::kOff), R"([1,"ann@example.com",5])");
}

std::string generated_query(std::mt19937& random) {
  const auto pick = [&](std::string_view choices) {
    const auto all = split(choices, '|');
    return std::string(all[random() % all.size()]);
  };
  const auto value = [&] {
    const std::string column =
        pick("id|id|id|city|city|city|email|first_name|phone|password|shout|c.email|c");
    return replace_all(
        pick("#|#|#|#|#|length(CAST(# AS TEXT))|# IS NULL|(SELECT #)|CAST(# AS INTEGER)|# || ''"),
        "#", column);
  };
  std::string sql = "SELECT " + pick("||||DISTINCT ");
  sql += random() % 4 == 0 ? "*" : value();
  sql += " FROM " + pick(
                        "customers c|customers c|customers c|renamed c|sorted c|stacked c|picked "
                        "c|(SELECT * FROM customers) c|"
                        "customers c JOIN sorted USING (id)|customers c NATURAL JOIN renamed");
  sql += pick(
      "|||| WHERE city = 'Ghent'| WHERE city > 'A'| WHERE email > 'am'| WHERE phone IS NOT NULL");
  const std::string clause = pick("|||| ORDER BY | GROUP BY | GROUP BY id, ");
  if (!clause.empty()) sql += clause + value();
  return sql + pick("|| LIMIT 2| LIMIT 1 OFFSET 3");
}

TEST_P(Guard, AnswersAlikeWhateverTheMasksHide) {
  add_shop();
  const ScratchDatabase& first = database();
  std::mt19937 random(3);
  std::vector<std::string> queries(600);
  for (std::string& sql : queries) sql = generated_query(random);
  const auto answers = [&] {
    std::string fill = "DELETE FROM orders; DELETE FROM customers;";
    for (int id = 1; id <= 40; ++id) {
      const auto hidden = [&] {
        return std::string(1 + random() % 9, static_cast<char>('a' + random() % 26));
      };
      fill += fmt::format(
          "INSERT INTO customers (id, first_name, email, phone, password, city) VALUES "
          "({}, 'A{}', 'a{}@example.com', '{}42', '{}', '{}');",
          id, hidden(), hidden(), 10000 + random() % 9999999, hidden(), id % 3 ? "Ghent" : "Lille");
    }
    first.execute(fill);
    start();
    std::vector<std::string> all;
    all.reserve(queries.size());
    for (const std::string& sql : queries) {
      // The second time, its plan is kept.
      all.push_back(answer_to(bridge(), sql));
      all.back() += answer_to(bridge(), sql);
    }
    return all;
  };
  const std::vector<std::string> one = answers();
  const std::vector<std::string> other = answers();
  for (size_t i = 0; i < queries.size(); ++i) EXPECT_EQ(one[i], other[i]) << queries[i];
  EXPECT_GT(
      std::ranges::count_if(one, [](const std::string& answer) { return answer.starts_with('{'); }),
      100);
}

}  // namespace
}  // namespace erp_bridge::test
