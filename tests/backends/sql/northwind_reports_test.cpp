// Reports and custom tools on a user's own database.

#include <cmath>

#include "backends/common/date.h"
#include "backends/common/text.h"
#include "tests/backends/sql/fixture.h"

namespace erp_bridge::test {
namespace {

class NorthwindReports : public OnBothEngines {
 protected:
  void SetUp() override {
    OnBothEngines::SetUp();
    if (IsSkipped()) return;
    const fs::path data = shared_path("data/northwind");
    if (!fs::exists(data)) GTEST_SKIP() << "Northwind is not there";
    if (is_postgres()) {
      database().execute(contents_of(data / "northwind.pg.sql"));
    } else {
      fs::copy_file(data / "northwind.sqlite", database().url());
    }
  }

  Bridge mapped(Variables settings = {}) {
    settings["DATABASE_URL"] = database().url();
    const char* file = is_postgres() ? "config/northwind-postgres.yaml" : "config/northwind.yaml";
    return Bridge(settings, {"--config", project_dir() / file});
  }

  // `sql` is written for PostgreSQL's names, and reads `lines`: one flat join in whole numbers.
  Json expected(const std::string& sql) {
    std::string all = R"(WITH lines AS (
      SELECT o.order_id AS id, c.company_name AS customer, coalesce(c.region, c.country) AS region,
        p.product_name AS product, k.category_name AS category,
        substr(CAST(o.order_date AS text), 1, 10) AS "day", substr(CAST(o.order_date AS text), 1, 7) AS "month",
        o.required_date AS due, o.shipped_date AS shipped,
        CAST(round(d.unit_price * 100) AS bigint) * d.quantity * (100 - CAST(round(d.discount * 100) AS bigint)) AS units
      FROM orders o JOIN order_details d USING (order_id) JOIN customers c USING (customer_id)
      JOIN products p USING (product_id) JOIN categories k USING (category_id)) )" +
                      sql;
    if (!is_postgres())
      all = replace_all(replace_all(all, "order_details", "[Order Details]"), "_", "");
    return database().rows_of(all).value();
  }
};

constexpr const char* kCents = "CAST(round(sum(units) / 100.0) AS bigint)";

Json cents(const Json& amount) { return std::to_string(std::llround(amount.get<double>() * 100)); }

TEST_P(NorthwindReports, SalesEqualOneFlatQuery) {
  Bridge bridge = mapped();
  const std::vector<std::array<std::string, 3>> periods = {
      {"1997", "1997-01-01", "1997-12-31"},
      {"1998-Q1", "1998-01-01", "1998-03-31"},
      {"1996-07-04..1996-07-31", "1996-07-04", "1996-07-31"}};
  for (const auto& [period, first, last] : periods) {
    const std::string within =
        fmt::format(R"(FROM lines WHERE "day" BETWEEN '{}' AND '{}')", first, last);
    const Json total = expected(fmt::format("SELECT {}, count(DISTINCT id) {}", kCents, within));
    for (const char* group : {"region", "category", "customer", "product", "day", "month"}) {
      Json report = bridge.call("get_sales_summary",
                                {{"period", period}, {"group_by", group}, {"limit", 500}});
      std::set<Json> rows;
      for (Json& row : report["rows"])
        rows.insert(Json::array({row["group"], cents(row["revenue"]), row["orders"].dump()}));
      const Json wanted = expected(fmt::format(
          R"(SELECT "{}", {}, count(DISTINCT id) {} GROUP BY 1)", group, kCents, within));
      EXPECT_EQ(rows, std::set<Json>(wanted.begin(), wanted.end())) << period << " " << group;
      EXPECT_EQ(cents(report["totals"]["revenue"]), total[0][0]);
      EXPECT_EQ(Json(report["totals"]["orders"].dump()), total[0][1]);
    }
  }
}

TEST_P(NorthwindReports, CustomersAndLateOrdersEqualOneFlatQuery) {
  Bridge bridge = mapped();
  const int days = Date::today() - Date::from({1998, 2, 28}).value();
  Json rows = Json::array();
  Json inactive = bridge.call("inactive_customers", {{"days", days}});
  for (Json& row : inactive["customers"])
    rows.push_back({row["name"], cents(row["lifetime_revenue"]), row["last_order"]});
  EXPECT_GT(rows.size(), 5);
  EXPECT_EQ(rows, expected(fmt::format(R"(SELECT customer, {}, max("day") FROM lines GROUP BY 1
      HAVING max("day") <= '1998-02-28' ORDER BY 2 DESC)",
                                       kCents)));

  rows = Json::array();
  Json late = bridge.call("late_orders");
  for (Json& row : late["orders"])
    rows.push_back({row["id"].dump(), row["partner_name"], cents(row["amount"])});
  EXPECT_EQ(rows.size(), 21);
  EXPECT_EQ(rows, expected(fmt::format("SELECT id, customer, {} FROM lines WHERE shipped IS NULL "
                                       "GROUP BY 1, 2, due ORDER BY due, 1",
                                       kCents)));

  Json found = bridge.call("find_customer", {{"query", "futerkiste alfred"}})["customers"].at(0);
  EXPECT_EQ(found["id"], "ALFKI");
  EXPECT_EQ(
      cents(found["lifetime_revenue"]),
      expected(fmt::format("SELECT {} FROM lines WHERE customer LIKE 'Alfreds%'", kCents))[0][0]);
}

TEST_P(NorthwindReports, SayWhatTheSourceLacks) {
  Bridge bridge = mapped();
  EXPECT_TRUE(has(bridge.error_of("receivables_aging"), "relation receivables"));
  EXPECT_TRUE(has(bridge.error_of("get_sales_summary", {{"period", "1997"}, {"basis", "invoices"}}),
                  "relation invoices"));
  EXPECT_TRUE(
      has(bridge.error_of("get_sales_summary", {{"period", "1997"}, {"group_by", "segment"}}),
          "customers.segment"));
  EXPECT_TRUE(has(bridge.call("get_sales_summary", {{"period", "ytd"}})["note"].dump(),
                  "1996-07-04 to 1998-05-06"));
  EXPECT_FALSE(has(start().request("tools/list").dump(), "get_sales_summary"));
}

TEST_P(NorthwindReports, ObeyThePolicyAndAllowedTables) {
  const Json by_customer = {{"period", "1997"}, {"group_by", "customer"}};
  Json top = mapped({{"PII_MASKING", "strict"}}).call("get_sales_summary", by_customer)["rows"][0];
  EXPECT_EQ(top["group"], "customer QUICK");
  EXPECT_EQ(top["revenue"], 61109.91);
  top =
      mapped({{"PII_COLUMNS", "customer_name"}}).call("get_sales_summary", by_customer)["rows"][0];
  EXPECT_EQ(top["group"], "Q***");
  EXPECT_TRUE(
      has(mapped({{"ALLOWED_TABLES", "orders"}}).error_of("late_orders"), "ALLOWED_TABLES"));
}

TEST_P(NorthwindReports, TheExampleToolRuns) {
  Bridge bridge = mapped();
  EXPECT_EQ(bridge.call("low_stock", {{"below", 6}, {"category", "Seafood"}})["rows"][0][1], 5);
  EXPECT_GT(bridge.call("low_stock")["count"], 5);
}

INSTANTIATE_TEST_SUITE_P(, NorthwindReports, kEngines, engine_name);

class MappedReports : public OnBothEngines {
 protected:
  // Each row of sales is an id, a customer, a date and an amount.
  Bridge over(const std::string& sales, const std::string& more = "", Variables settings = {}) {
    database().execute(R"(
        DROP TABLE IF EXISTS sales; DROP TABLE IF EXISTS clients; CREATE TABLE clients AS SELECT 1 AS id;
        CREATE TABLE sales AS WITH given (id, client, sold, net) AS (VALUES )" +
                       sales + ") SELECT * FROM given; " + more);
    settings["DATABASE_URL"] = database().url();
    return Bridge(settings, {"--config", folder_.write("erp-bridge.yaml", R"(
report_mapping:
  currency: EUR
  relations:
    customers: {from: clients, columns: {id: id, region: "'North'"}}
    products: {from: clients, columns: {id: id}}
    orders:
      from: sales
      columns: {id: id, customer_id: client, date: sold, amount: net, is_credit: id / 100}
    order_lines:
      from: sales
      where: id = 1
      columns: {document_id: id, product_id: client, date: sold, amount: net}
)")});
  }

 private:
  ScratchDir folder_;
};

TEST_P(MappedReports, RefuseValuesThatWouldGiveAWrongTotal) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"(1, 1, '2026/03/15', 10)", "", "orders.date must be a date"},
      {"(1, 1, '2026-10-15', '12,50')", "", "orders.amount must be a number"},
      {"(1, 1, '2026-10-15', 10), (1, 1, '2026-10-15', 10)", "", "orders.id must be different"},
      {"(100, 1, '2026-10-15', 10)", "", "negative for a credit"},
      {"(1, 1, '2026-10-15', 10)", "INSERT INTO clients VALUES (1)", "customers.id must be"}};
  for (const auto& [sales, more, message] : cases) {
    if (is_postgres() && has(sales, "12,50")) continue;  // which has no sum of text
    EXPECT_TRUE(
        has(over(sales, more)
                .error_of("get_sales_summary", {{"period", "2026-Q4"}, {"group_by", "region"}}),
            message));
  }
}

TEST_P(MappedReports, SayWhatTheLinesLeaveOut) {
  Bridge bridge = over("(1, 1, date('2026-10-15'), 10), (2, 1, date('2026-11-15'), 5)");
  for (const auto& [period, revenue] : {std::pair("2026", 15), {"2026-11", 5}}) {
    Json report = bridge.call("get_sales_summary", {{"period", period}, {"group_by", "product"}});
    EXPECT_EQ(report["totals"]["revenue"], revenue);
    EXPECT_TRUE(has(report["note"].dump(), "5.00 EUR of the total is under no product"));
  }
}

TEST_P(MappedReports, KeepCentsAndTheCompanysDays) {
  // SQLite has neither of these types.
  Bridge bridge = over(is_postgres() ? "(1, 1, timestamptz '2026-03-31 12:00Z', real '16777216'), "
                                       "(2, 1, '2026-03-31 12:00Z', 0.25)"
                                     : "(1, 1, '2026-04-01 01:00', 16777216.25)",
                       "", {{"COMPANY_TIME_ZONE", "Pacific/Auckland"}});
  Json report = bridge.call("get_sales_summary", {{"period", "2026-04"}, {"group_by", "day"}});
  EXPECT_EQ(report["rows"][0]["group"], "2026-04-01");
  EXPECT_EQ(report["totals"]["revenue"], 16777216.25);
}

INSTANTIATE_TEST_SUITE_P(, MappedReports, kEngines, engine_name);

class CustomTools : public OnBothEngines {
 protected:
  Launch with(const std::string& tools) {
    return {{"--config", folder_.write("erp-bridge.yaml", "custom_tools:\n" + tools)},
            {{"DATABASE_URL", database().url()}}};
  }

 private:
  ScratchDir folder_;
};

TEST_P(CustomTools, BindTypedValuesUnderTheGuard) {
  add_shop();
  const Launch launch = with(R"(
  echo:
    description: Gives its arguments back.
    parameters:
      t: {type: text, optional: true}
      i: {type: integer, default: 7, max: 9}
      n: {type: number, default: 0.5}
      d: {type: date, default: 2026-02-03}
      b: {type: boolean, default: no}
    sql: SELECT CAST(:t AS text), :i + 1, :n * 3, :d, CASE WHEN :b THEN 'y' ELSE ':t' END
  in_city:
    description: Customers of a city.
    parameters: {city: {type: text, choices: [Ghent, Lille]}}
    sql: SELECT email FROM customers WHERE city = :city ORDER BY id
  by_email:
    description: Filters on a masked column.
    parameters: {email: {type: text}}
    sql: SELECT id FROM customers WHERE email = :email
)");
  Bridge bridge(launch.environment, launch.arguments);
  EXPECT_EQ(bridge.call("echo")["rows"].dump(), R"([[null,8,1.5,"2026-02-03",":t"]])");
  for (const char* text : {"x'); DELETE FROM orders; --", ":i $1 ?1 \\ \"é"}) {
    EXPECT_EQ(bridge.call("echo", {{"t", text}, {"b", true}})["rows"][0],
              Json({text, 8, 1.5, "2026-02-03", "y"}));
  }
  EXPECT_TRUE(has(bridge.error_of("echo", {{"i", 10}}), "at most 9"));
  EXPECT_TRUE(has(bridge.error_of("echo", {{"tt", 1}}), "tt"));
  EXPECT_TRUE(has(bridge.error_of("in_city"), "city"));
  EXPECT_TRUE(has(bridge.error_of("in_city", {{"city", "Paris"}}), "Ghent, Lille"));
  Json page = bridge.call("in_city", {{"city", "ghent"}, {"limit", 1}});
  EXPECT_EQ(page["rows"][0][0], "a***@example.com");
  EXPECT_EQ(page["next_offset"], 1);
  EXPECT_TRUE(has(bridge.error_of("by_email", {{"email", "azqz@example.com"}}), "masked"));
}

TEST_P(CustomTools, FaultsAreNamedAtTheStart) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"  a: {description: x, sql: 'SELECT :b'}", "yaml:2: "},
      {"  a: {description: x, sql: SELECT 1, parameters: {b: {type: text}}}", "never uses :b"},
      {"  a: {description: x, sql: 'SELECT :b', parameters: {b: {type: date, default: soon}}}",
       "default"},
      {"  list_tables: {description: x, sql: SELECT 1}", "built-in"},
      {"report_mapping: {currency: EUR, relations: {customers: {from: t, columns: {name: n}}}}",
       "needs the column id"},
  };
  for (const auto& [yaml, message] : cases) EXPECT_TRUE(has(run(with(yaml)).errors, message));
}

TEST_P(CustomTools, ReadSheetsInSqlitesDialect) {
  add_shop();
  const ScratchDir sheets;
  sheets.write("Rents.csv", "city,rent\nGhent,7\n");
  Launch launch = with(R"(
  rent:
    description: A city's rent.
    parameters: {city: {type: text}}
    sql: SELECT total(rent) FROM sheet_rents WHERE city = :city
)");
  launch.environment["SHEETS_DIR"] = sheets.path();
  Bridge bridge(launch.environment, launch.arguments);
  EXPECT_EQ(bridge.call("rent", {{"city", "Ghent"}})["rows"][0][0], 7);
  EXPECT_TRUE(
      has(answer_to(bridge, "SELECT sum(rent) FROM sheet_rents JOIN customers USING (city)"),
          is_postgres() ? "PostgreSQL is a separate source" : "[[14]]"));
}

INSTANTIATE_TEST_SUITE_P(, CustomTools, kEngines, engine_name);

}  // namespace
}  // namespace erp_bridge::test
