#include <fstream>
#include <iostream>

#include "backends/common/date.h"
#include "backends/common/text.h"
#include "tests/backends/sql/fixture.h"

namespace erp_bridge::test {
namespace {

using Query = OnBothEngines;
INSTANTIATE_TEST_SUITE_P(, Query, kEngines, engine_name);

constexpr const char* kEndless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

TEST_P(Query, RunsWhatOnlyLooksDangerous) {
  add_shop();
  for (const char* sql : {"SELECT replace(note, 'a', 'b') FROM orders LIMIT 1", "-- why\nSELECT 1",
                          "SELECT 1; -- done", "WITH x AS (SELECT 1) SELECT * FROM x;",
                          "SELECT id FROM orders WHERE note = 'drop table'",
                          "SELECT 'a;b' AS payroll", "SELECT 1 UNION SELECT 1"}) {
    EXPECT_EQ(rows(sql).size(), 1) << sql;
  }
  if (is_postgres()) {
    EXPECT_EQ(rows("SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY id) FROM customers")[0][0],
              2);
    EXPECT_EQ(rows("SELECT id FROM orders FETCH FIRST 2 ROWS ONLY").size(), 2);
    return;
  }
  EXPECT_EQ(rows("SELECT id FROM orders WHERE note = \"plain\" LIMIT 1, 5"), Json::parse("[[4]]"));
  const std::string replaced =
      "SELECT instr('häßlich', 'l'), instr('a', ''), instr('a', 'b'), replace('aXbX', 'X', 'yy'), "
      "replace(12, '', 'x'), 'Ab' LIKE 'a_', 'a%' LIKE 'a!%' ESCAPE '!', NULL LIKE 'a', 'Ab' GLOB "
      "'a*', "
      "trim('xax', 'x'), printf('%5.1f|%s', 2.25, 'x')";
  EXPECT_EQ(rows(replaced)[0], Json::parse(R"([4,1,0,"ayybyy",12,1,1,null,0,"a","  2.3|x"])"));
}

TEST_P(Query, KeepsValuesExact) {
  database().execute(R"(CREATE TABLE "Order Details" (n BIGINT, t TEXT, at TIMESTAMP, day DATE);
    INSERT INTO "Order Details" VALUES (9007199254740993, '1.10', '2027-03-28 02:30:00', '2027-01-02'), (1, 'null', NULL, NULL))");
  EXPECT_EQ(
      rows(R"(SELECT * FROM "Order Details")"),
      Json::parse(
          R"([["9007199254740993","1.10","2027-03-28 02:30:00","2027-01-02"],[1,"null",null,null]])"));
  EXPECT_EQ(bridge().call("list_tables")["tables"][0]["row_count"], 2);
  EXPECT_EQ(bridge().call("describe_table", {{"table", "Order Details"}})["sample_rows"].size(), 2);
  EXPECT_EQ(pluck(query("SELECT 1 AS a, 2 AS a")["columns"], "name"), (Json{"a", "a"}));
  if (is_postgres()) {
    EXPECT_EQ(rows("SELECT 0.12345678901234567890123, 'NaN'::float8, 'infinity'::date, true, "
                   "'\\x0001'::bytea, "
                   "'00000000-0000-4000-8000-000000000001'::uuid, 2.5000000000000000000")[0],
              Json::parse(R"(["0.12345678901234567890123","NaN","infinity",true,"<binary, 2 bytes>",
                              "00000000-0000-4000-8000-000000000001",2.5])"));
  } else {
    EXPECT_EQ(rows("SELECT x'0001', CAST(x'61ff' AS TEXT), 1e999, 0.1 + 0.2")[0],
              Json::parse(R"(["<binary, 2 bytes>","a\ufffd","Infinity",0.30000000000000004])"));
  }
}

TEST_P(Query, DescribesTables) {
  add_shop();
  EXPECT_EQ(pluck(bridge().call("list_tables")["tables"], "name"),
            (Json{"customers", "orders", "renamed", "sorted", "stacked"}));
  const Json customers = bridge().call("describe_table", {{"table", "CUSTOMERS"}});
  EXPECT_EQ(pluck(customers["columns"], "protection"),
            (Json{nullptr, "masked", "masked", "masked", "blocked", nullptr, "masked"}));
  EXPECT_EQ(customers["primary_key"], Json{"id"});
  EXPECT_EQ(customers["sample_rows"][0]["email"], "a***@example.com");
  EXPECT_EQ(
      bridge().call("describe_table", {{"table", "orders"}})["foreign_keys"],
      Json::parse(R"([{"columns":["customer_id"],"table":"customers","references":["id"]}])"));
  EXPECT_TRUE(has(bridge().error_of("describe_table", {{"table", "payroll"}}), "hidden"));
  const Finished doctor = run({{"doctor"}, {{"DATABASE_URL", database().url()}}});
  EXPECT_TRUE(
      has(doctor.output, "customers.email is masked: class email, because its name has 'email'"));
  EXPECT_EQ(bool(has(doctor.output, "CREATE ROLE")), is_postgres());
  EXPECT_FALSE(has(doctor.output, "test-pw"));
}

TEST_P(Query, BoundsRowsBytesAndCells) {
  add_shop();
  start({{"MAX_RESULT_BYTES", "2000"}});
  int64_t seen = 0;
  for (Json page = {{"next_offset", 0}}; page.contains("next_offset");) {
    page = bridge().call(
        "run_readonly_query",
        {{"offset", page["next_offset"]},
         {"sql", std::string(kEndless) + "SELECT i, 'some padding' FROM n LIMIT 450"}});
    EXPECT_LE(page.dump().size(), 2000);
    for (const Json& row : page["rows"]) ASSERT_EQ(row[0], ++seen);
  }
  EXPECT_EQ(seen, 450);
  EXPECT_TRUE(query(std::string(kEndless) + "SELECT i FROM n").contains("next_offset"));
  const Json wide = rows(is_postgres() ? "SELECT repeat('é', 3000000), 7"
                                       : "SELECT replace(printf('%40000s', ''), ' ', 'é'), 7")[0];
  EXPECT_TRUE(wide[0].get<std::string>().ends_with("é… [truncated]"));
  EXPECT_EQ(wide[1], 7);
  std::string chain = "SELECT 1";
  while (chain.size() < 15'000) chain += "+1";
  EXPECT_TRUE(has(refusal(chain), is_postgres() ? "simplify" : "too large"));
}

TEST_P(Query, StopsRunawaysAndGoesOn) {
  add_shop();
  const std::string endless = std::string(kEndless) + "SELECT count(*) FROM n";
  start({{"QUERY_TIMEOUT", "600"}});
  const auto await_running = [&](const char* count) {
    const Deadline patience({60});
    while (is_postgres() &&
           database()
                   .rows_of("SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND "
                            "datname = current_database() AND query LIKE '%RECURSIVE n(%' AND pid "
                            "<> pg_backend_pid()")
                   ->at(0)[0] != count) {
      patience.check("The server");
    }
  };
  const int slow = bridge().start("run_readonly_query", {{"sql", endless}});
  await_running("1");
  EXPECT_EQ(rows("SELECT 1")[0][0], 1);
  bridge().cancel(slow);
  await_running("0");
  EXPECT_EQ(bridge().process().finish().status, 0);
  start({{"QUERY_TIMEOUT", "1"}});
  EXPECT_TRUE(has(refusal(endless), "QUERY_TIMEOUT"));
  EXPECT_EQ(rows("SELECT email FROM customers WHERE id = 1")[0][0], "a***@example.com");
  if (is_postgres()) {
    database().execute(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND pid <> pg_backend_pid()");
    EXPECT_EQ(rows("SELECT count(*) FROM orders")[0][0], 4);
    EXPECT_FALSE(has(refusal("SELECT city::int FROM customers"), "Ghent"));
    EXPECT_FALSE(has(refusal("SELECT to_tsquery(note) FROM orders"), "drop"));
    return;
  }
  for (const char* bomb :
       {"printf('%.*c', 2000000000, 'x')", "s LIKE '%' || substr(s, 1, 40000) || 'b'", "trim(s, s)",
        "replace(s, ' ', s)"}) {
    EXPECT_TRUE(has(refusal(fmt::format("SELECT {} FROM (SELECT printf('%800000s', '') s)", bomb)),
                    "too large"))
        << bomb;
  }
}

TEST_P(Query, ShowsNoPersonOfThePublicDatabases) {
  if (!fs::exists(shared_path("data/person-columns.json"))) GTEST_SKIP() << "no public data";
  const Json labels = Json::parse(contents_of(shared_path("data/person-columns.json")));
  for (const std::string name : {"chinook", "northwind"}) {
    const fs::path base = shared_path("data") / name / name;
    const ScratchDatabase copy(GetParam());
    if (is_postgres()) copy.execute(contents_of(base.string() + ".pg.sql"));
    Bridge shop({{"DATABASE_URL", is_postgres() ? copy.url() : base.string() + ".sqlite"}});
    for (const std::string column : labels[name][is_postgres() ? "postgres" : "sqlite"]["direct"]) {
      const auto parts = split(column, '.');
      const Json result =
          shop.call("run_readonly_query",
                    {{"sql", fmt::format(R"(SELECT "{}" FROM "{}")", parts[1], parts[0])}});
      EXPECT_GT(result["count"], 0) << column;
      for (const Json& row : result["rows"])
        ASSERT_TRUE(row[0].is_null() || has(row.dump(), "***")) << column;
    }
    const Json tables = shop.call("list_tables")["tables"];
    for (const Json& table : tables) {
      const std::string sample = shop.call("describe_table", {{"table", table["name"]}}).dump();
      for (const char* person : {"Davolio", "Buchanan", "Maria Anders", "Gonçalves", "Peacock"})
        EXPECT_FALSE(has(sample, person));
    }
  }
}

bool is_same(const Json& ours, const Json& engines) {
  if (ours.is_array()) return std::ranges::equal(ours, engines, is_same);
  if (ours.is_boolean()) return engines == (ours == true ? "t" : "f");
  if (!ours.is_number() || engines.is_null()) return ours == engines;
  return std::abs(ours.get<double>() - std::stod(engines.get<std::string>())) <=
         1e-12 * std::abs(ours.get<double>());
}

TEST_P(Query, AnswersPublicQueriesAsTheEngineDoes) {
  const fs::path folder =
      shared_path(is_postgres() ? "data/queries/defog-pg" : "data/queries/spider-sqlite");
  if (!fs::exists(folder)) GTEST_SKIP() << "no public data";
  std::map<std::string, std::vector<std::string>> by_database;
  for (const Json& line : json_lines_of(folder / "queries.jsonl"))
    by_database[line["db"]].push_back(line["sql"]);
  int total = 0;
  int same = 0;
  int run_with_masks = 0;
  for (const auto& [name, queries] : by_database) {
    const ScratchDatabase copy(GetParam());
    if (is_postgres()) {
      copy.execute(contents_of(folder / (name + ".sql")));
    } else {
      std::ofstream(copy.url()) << contents_of(folder / (name + ".sqlite"));
    }
    Bridge open({{"DATABASE_URL", copy.url()}, {"PII_MASKING", "off"}});
    Bridge masking({{"DATABASE_URL", copy.url()}});
    for (const std::string& sql : queries) {
      const std::string answer = answer_to(open, sql);
      const std::optional<Json> expected = copy.rows_of(sql);
      const bool agrees = answer.starts_with('{') && expected &&
                          std::ranges::is_permutation(
                              Json::parse(answer)["rows"], *expected,
                              [](const Json& a, const Json& b) { return a == b || is_same(a, b); });
      if (!agrees) std::cout << sql << "\n  " << answer.substr(0, 300) << "\n";
      ++total;
      same += agrees ? 1 : 0;
      const std::string masked = answer_to(masking, sql);
      run_with_masks += masked.starts_with('{') ? 1 : 0;
      EXPECT_TRUE(masked.starts_with('{') || !agrees || masked.starts_with("Column "))
          << sql << masked;
    }
  }
  std::cout << fmt::format("Of {}: {} agree with masking off, {} run with it on\n", total, same,
                           run_with_masks);
  EXPECT_GE(same * 1000, total * 995);
}

TEST(DemoShop, IsWholeAndCurrentWhenTwoProcessesMakeIt) {
  const ScratchDir data;
  const Variables demo = {{"DEMO", "true"}, {"DATA_DIR", data.path().string()}};
  Bridge first(demo);
  Bridge second(demo);
  const Json ask = {
      {"sql",
       "SELECT count(*), count(DISTINCT substr(ordered_at, 1, 7)), date(max(ordered_at)), "
       "round(sum(total) - (SELECT sum(quantity * unit_price) FROM order_lines), 2) FROM orders"}};
  first.start("run_readonly_query", ask);
  const Json row = second.call("run_readonly_query", ask)["rows"][0];
  EXPECT_EQ(first.next_message()["result"]["structuredContent"]["rows"][0], row);
  EXPECT_NEAR(row[0].get<double>(), 22'000, 1500);
  EXPECT_EQ(row, (Json{row[0], 21, Date::today().to_string(), 0}));
  EXPECT_TRUE(has(answer_to(first, "SELECT * FROM payroll"), "hidden"));
}

TEST(DatabaseUrl, TakesEachFormAndHidesPasswords) {
  using sql::DatabaseUrl;
  EXPECT_EQ(DatabaseUrl::parse("sqlite:///a.db").sqlite, "a.db");
  EXPECT_EQ(DatabaseUrl::parse("sqlite:////srv/a.db").sqlite, "/srv/a.db");
  EXPECT_EQ(DatabaseUrl::parse("my shop.db").sqlite, "my shop.db");
  const DatabaseUrl url =
      DatabaseUrl::parse("postgres://ann:p%40ss@db/shop?sslpassword=key&sslmode=require");
  EXPECT_EQ(url.shown(), "postgresql://ann:[hidden]@db/shop?sslpassword=[hidden]&sslmode=require");
  EXPECT_EQ(hide_secrets("p@ss", url.secrets()), "[hidden]");
  for (const char* text : {"mysql://a:b@c/d", "postgresql://a:p@ss@db/x",
                           "postgresql://a:p/ss@db/x", "host=a password=b"}) {
    EXPECT_THROW(DatabaseUrl::parse(text), BadValue) << text;
  }
}

}  // namespace
}  // namespace erp_bridge::test
