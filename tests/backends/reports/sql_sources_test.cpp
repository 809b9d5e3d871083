// The erp_ and sheet_ tables.

#include <sqlite3.h>

#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/sql/table_names.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

Json query(Bridge& bridge, const std::string& sql) {
  return bridge.call("run_readonly_query", {{"sql", sql}});
}
std::string refusal(Bridge& bridge, const std::string& sql) {
  return bridge.error_of("run_readonly_query", {{"sql", sql}});
}

TEST(TableNames, AreThoseInATablesPlace) {
  const auto in = [](const char* sql) {
    return join(sql::table_names(sql::tokenize(sql, sql::Dialect::kSqlite)), " ");
  };
  EXPECT_EQ(in("SELECT x, sheet_id FROM a, main.[B] JOIN (c, 'd') ON f(x, y), e ORDER BY x, y"),
            "a b c d e");
  EXPECT_EQ(in("WITH w(x) AS (SELECT 1 FROM a) SELECT (SELECT 1 FROM b) FROM w, json_each(x) WHERE "
               "x IN c"),
            "a b c");
}

TEST(SqlSources, OneQueryComparesTargetsWithSales) {
  Bridge bridge({}, {"--demo"});
  Json sales =
      bridge.call("get_sales_summary",
                  {{"period", "last_month"}, {"group_by", "category"}, {"basis", "invoices"}});
  Json result = query(bridge, fmt::format(R"(
      SELECT t.category, sum(l.company_amount) AS actual, t.target FROM sheet_SalesTargets t
      JOIN erp_products p ON p.category = t.category
      JOIN erp_invoice_lines l ON l.product_id = p.id AND substr(l.date, 1, 7) = t.month
      WHERE t.month = substr('{}', 1, 7) GROUP BY t.category ORDER BY actual DESC)",
                                          sales["date_from"].get<std::string>()));
  EXPECT_EQ(result["source"], "erp, sheets");
  EXPECT_TRUE(result["as_of"].is_string());
  ASSERT_GT(result["count"], 2);
  EXPECT_EQ(result["rows"][0][0], sales["rows"][0]["group"]);
  EXPECT_EQ(result["rows"][0][1], sales["rows"][0]["revenue"]);
  EXPECT_GT(result["rows"][0][2], 0);
  EXPECT_EQ(query(bridge, "SELECT 1 FROM orders, erp_orders, sheet_salestargets LIMIT 1")["source"],
            "erp, sheets, database");
}

TEST(SqlSources, TheMirrorIsUnderTheGuard) {
  Bridge bridge({}, {"--demo"});
  EXPECT_TRUE(has(query(bridge, "SELECT email FROM erp_partners").dump(), "a***@"));
  EXPECT_TRUE(has(refusal(bridge, "SELECT id FROM erp_partners WHERE email LIKE 'a%'"), "masked"));
  EXPECT_TRUE(has(refusal(bridge, "SELECT * FROM erp_partners, passes"), "catalog"));
  EXPECT_TRUE(has(refusal(bridge, "DELETE FROM erp_partners"), "DELETE"));
  EXPECT_TRUE(has(refusal(bridge, "SELECT * FROM erp_invoice"), "list_tables"));
  EXPECT_TRUE(has(bridge.call("describe_table", {{"table", "erp_invoices"}}).dump(),
                  "Revenue: net of tax"));
  const Json all = pluck(bridge.call("list_tables")["tables"], "name");
  Bridge paged({{"MAX_ROWS", "4"}}, {"--demo"});
  Json seen = Json::array();
  while (seen.size() < all.size()) {
    const Json page = pluck(paged.call("list_tables", {{"offset", seen.size()}})["tables"], "name");
    ASSERT_FALSE(page.empty());
    seen.insert(seen.end(), page.begin(), page.end());
  }
  EXPECT_EQ(seen, all);
}

TEST(SqlSources, SheetsAreTypedProtectedAndCurrent) {
  const ScratchDir folder;
  folder.write("Q1 Costs.csv",
               "Item;Amount;Email;Ref\nRent;1.000,10;zq@example.com;a\nTea;0,20;;b\nInk;5 kg;;c\n");
  folder.write("Payroll.csv", "who,gross\nzq,1\n");
  folder.write("Odd.csv", "Item;Amount\nRent;1.234\n");
  Bridge bridge({{"SHEETS_DIR", folder.path()}, {"PII_COLUMNS", "sheet_q1_costs.ref"}});
  Json result = query(bridge, "SELECT sum(Amount) FROM sheet_q1_costs");
  EXPECT_EQ(result["rows"][0][0], 1000.3);
  EXPECT_TRUE(has(result["notes"].dump(), "mixes numbers with text"));
  EXPECT_EQ(query(bridge, "SELECT email, ref FROM sheet_q1_costs")["rows"][0].dump(),
            R"(["z***@example.com","***"])");
  EXPECT_TRUE(has(refusal(bridge, "SELECT * FROM sheet_payroll"), "no table"));
  EXPECT_TRUE(has(refusal(bridge, "SELECT * FROM sheet_odd"), "ambiguous"));
  EXPECT_EQ(pluck(bridge.call("list_tables")["tables"], "name").dump(),
            R"(["sheet_odd","sheet_q1_costs"])");
  folder.write("Q1 Costs.csv", "Item,Amount\nRent,7\n");
  EXPECT_EQ(query(bridge, "SELECT sum(Amount) FROM sheet_q1_costs")["rows"][0][0], 7);
}

TEST(SqlSources, OneThatIsDownFailsOnlyItsOwnCalls) {
  const ScratchDir folder;
  folder.write("sheets/Costs.csv", "Item,Amount\nRent,7\n");
  FakeServer erp([](const Received&) { return Answer{"", Answer::Then::kClose}; });
  Bridge bridge({{"BACKEND_URL", erp.url()},
                 {"BACKEND_KIND", "generic"},
                 {"SHEETS_DIR", folder / "sheets"},
                 {"DATABASE_URL", folder / "own.db"}});
  EXPECT_EQ(query(bridge, "SELECT amount FROM sheet_costs")["count"], 1);
  sqlite::Database(folder / "own.db", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)
      .execute(
          "CREATE TABLE sheet_music AS SELECT 1 AS erp_orders; CREATE TABLE erp_orders AS SELECT "
          "2");
  EXPECT_EQ(query(bridge, "SELECT 0, erp_orders FROM sheet_music")["rows"][0][1], 1);
  EXPECT_EQ(bridge.call("run_readonly_query", {{"sql", "SELECT * FROM erp_orders"},
                                               {"source", "database"}})["rows"][0][0],
            2);
  EXPECT_TRUE(erp.requests().empty());
  EXPECT_TRUE(has(refusal(bridge, "SELECT * FROM erp_invoices"), "ERP"));
  Json listed = bridge.call("list_tables");
  EXPECT_TRUE(has(listed["tables"].dump(), "sheet_music"));
  EXPECT_EQ(listed["notes"].size(), 1);
}

}  // namespace
}  // namespace erp_bridge::test
