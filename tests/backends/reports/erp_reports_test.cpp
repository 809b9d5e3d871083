#include <cmath>

#include "bridge/tools/catalog.h"
#include "tests/backends/erp/servers.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

int64_t cents(const Json& amount) {
  return amount.is_null() ? 0 : std::llround(amount.get<double>() * 100);
}

int64_t sum_of(const Json& rows, const std::string& key) {
  int64_t sum = 0;
  for (const Json& row : rows) sum += cents(row.at(key));
  return sum;
}

Bridge demo(Variables settings = {}) { return Bridge(std::move(settings), {"--demo"}); }

Json rows_of(Bridge& bridge, const std::string& sql) {
  return bridge.call("run_readonly_query", {{"sql", sql}, {"limit", 500}})["rows"];
}

TEST(Reports, EveryGroupingAddsUpToTheDocuments) {
  Bridge bridge = demo();
  for (const std::string basis : {"orders", "invoices"}) {
    for (const char* group :
         {"region", "category", "customer", "segment", "product", "day", "month"}) {
      Json report = bridge.call(
          "get_sales_summary",
          {{"period", "last_3_months"}, {"group_by", group}, {"basis", basis}, {"compare", true}});
      const auto booked = [&](const char* from, const char* to) {
        return cents(rows_of(
            bridge,
            fmt::format(
                "SELECT sum(company_amount_untaxed) FROM erp_{} WHERE date BETWEEN '{}' AND '{}'",
                basis, report[from].get<std::string>(), report[to].get<std::string>()))[0][0]);
      };
      ASSERT_GT(booked("date_from", "date_to"), 0);
      EXPECT_EQ(cents(report["totals"]["revenue"]), booked("date_from", "date_to"));
      EXPECT_EQ(sum_of(report["rows"], "revenue"), booked("date_from", "date_to")) << group;
      EXPECT_EQ(cents(report["totals"]["previous_revenue"]),
                booked("previous_date_from", "previous_date_to"));
      if (std::string_view(group) == "day") continue;  // the previous period may have more of them
      EXPECT_EQ(sum_of(report["rows"], "previous_revenue"),
                cents(report["totals"]["previous_revenue"]))
          << group;
    }
  }
}

TEST(Reports, AnInvoiceCountsOnceInAGroupAndACreditNoteNever) {
  Bridge bridge = demo();
  for (const auto& [group, column] : {std::pair("category", "p.category"), {"product", "p.name"}}) {
    Json report = bridge.call(
        "get_sales_summary",
        {{"period", "2000-01-01..2999-01-01"}, {"group_by", group}, {"basis", "invoices"}});
    std::set<Json> counted;
    for (Json& row : report["rows"]) counted.insert(Json::array({row["group"], row["orders"]}));
    const Json expected = rows_of(bridge, fmt::format(R"(
        SELECT coalesce({}, '(none)'), count(DISTINCT CASE kind WHEN 'invoice' THEN i.id END) FROM erp_invoices i
        JOIN erp_invoice_lines l ON l.invoice_id = i.id LEFT JOIN erp_products p ON p.id = l.product_id
        WHERE state IN ('posted', 'paid') GROUP BY 1)",
                                                      column));
    EXPECT_EQ(counted, std::set<Json>(expected.begin(), expected.end()));
  }
}

TEST(Reports, AgeingEqualsTheOpenLinesByTheirAge) {
  Bridge bridge = demo();
  Json aging = bridge.call("receivables_aging");
  const std::vector<std::tuple<std::string, int, int>> buckets = {{"not_due", -9999, 0},
                                                                  {"days_1_30", 1, 30},
                                                                  {"days_31_60", 31, 60},
                                                                  {"days_61_90", 61, 90},
                                                                  {"days_over_90", 91, 9999}};
  for (const auto& [name, least, most] : buckets) {
    const Json open =
        rows_of(bridge, fmt::format("SELECT sum(company_amount) FROM erp_receivables WHERE "
                                    "julianday('{}') - julianday(due_date) BETWEEN {} AND {}",
                                    aging["date"].get<std::string>(), least, most));
    EXPECT_EQ(cents(aging["buckets"][name]), cents(open[0][0])) << name;
  }
  EXPECT_GT(cents(aging["overdue"]), 0);
  EXPECT_EQ(sum_of(aging["partners"], "total"), cents(aging["total"]));
  Json worst = aging["partners"][0];
  EXPECT_EQ(bridge.call("receivables_aging", {{"partner_id", worst["partner_id"]}})["partners"][0],
            worst);
  EXPECT_EQ(bridge.call("receivables_aging", {{"limit", 1}, {"offset", 1}})["partners"][0],
            aging["partners"][1]);
  EXPECT_TRUE(has(bridge.error_of("receivables_aging", {{"partner_id", 9999}}), "no customer"));
  EXPECT_TRUE(has(bridge.error_of("receivables_aging", {{"partner_id", 32}}), "its company"));
}

TEST(Reports, LateOrdersComeMostOverdueFirst) {
  Bridge bridge = demo();
  Json late = bridge.call("late_orders");
  const Json days = pluck(late["orders"], "days_late");
  ASSERT_GT(days.size(), 1);
  EXPECT_TRUE(std::is_sorted(days.rbegin(), days.rend()));
  EXPECT_GT(days.back(), 0);
  EXPECT_EQ(sum_of(late["orders"], "amount"), cents(late["total_amount"]));
}

TEST(Reports, OnlyAWholeProtectedValueMatches) {
  Bridge bridge = demo();
  const auto ids = [](Bridge& on, const char* query) {
    return pluck(on.call("find_customer", {{"query", query}})["customers"], "id").dump();
  };
  const char* address = "Accounts@BrasserieTroisHerons.example";
  EXPECT_EQ(ids(bridge, "herons trios"), "[3]");
  EXPECT_EQ(ids(bridge, address), "[3]");
  for (const char* part : {"accounts@", "accounts", "@brasserietroisherons.example", "%@%",
                           "555 01 13", "Verbraecken"}) {
    EXPECT_EQ(ids(bridge, part), "[]") << part;
  }
  for (const Variables& settings :
       {Variables{{"PII_MASKING", "strict"}}, {{"PII_COLUMNS", "erp_partners.name"}}}) {
    Bridge guarded = demo(settings);
    EXPECT_TRUE(has(guarded.error_of("find_customer", {{"query", "herons"}}), "protected"));
    const std::string all =
        guarded.call("find_customer", {{"query", address}}).dump() +
        guarded.call("receivables_aging").dump() + guarded.call("late_orders").dump() +
        guarded.call("inactive_customers", {{"days", 1}}).dump() +
        guarded.call("get_sales_summary", {{"period", "last_12_months"}, {"group_by", "customer"}})
            .dump() +
        rows_of(guarded, "SELECT * FROM erp_orders WHERE partner_id = 3").dump();
    for (const char* name : {"Brasserie", "Hotel", "Café ", "Koffie"}) EXPECT_FALSE(has(all, name));
  }
}

TEST(Reports, ObeyRolesAndScopes) {
  const ScratchDir folder;
  Settings settings;
  settings.demo = true;
  settings.data_dir = folder.path();
  settings.audit_log = folder / "audit.jsonl";
  Pipeline pipeline(configured_families(settings), pipeline_options(settings));
  const auto answer = [&](const Caller& caller, const char* tool, const Json& arguments) {
    return pipeline.call_tool(caller, tool, JsonView(arguments), {}).text;
  };
  const Role role("orders", {{"all"}, {"erp_orders"}}, {});
  const Caller clerk{"clerk", Scopes::all(), &role};
  EXPECT_TRUE(has(answer(clerk, "get_sales_summary", {{"period", "last_month"}}), "revenue"));
  EXPECT_TRUE(has(answer(clerk, "get_sales_summary", {{"period", "ytd"}, {"basis", "invoices"}}),
                  "does not grant"));
  EXPECT_TRUE(has(answer(clerk, "get_sales_summary", {{"period", "ytd"}, {"group_by", "customer"}}),
                  "does not grant"));
  EXPECT_TRUE(has(answer(clerk, "receivables_aging", Json::object()), "does not grant"));
  const Caller sql_only{"analyst", {Scope::kSqlRead}};
  for (const Caller& caller : {clerk, sql_only}) {
    for (const std::string table : {"erp_invoices", "sheet_salestargets"}) {
      EXPECT_TRUE(has(answer(caller, "run_readonly_query", {{"sql", "SELECT * FROM " + table}}),
                      "cannot be read"));
      EXPECT_FALSE(has(answer(caller, "list_tables", Json::object()), '"' + table));
      EXPECT_FALSE(has(pipeline.read_resource(caller, "schema://shop", {}).text, "## " + table));
    }
  }
}

TEST(Reports, ComeWithResourcesPromptsAndBars) {
  const ScratchDir folder;
  Bridge bridge({},
                {"--demo", "--config",
                 folder.write("c.yaml", "glossary: {Horeca: Hotels and cafés., Region: Ours.}")});
  const auto resource = [&](const char* uri) {
    return bridge.request("resources/read", {{"uri", uri}}).dump();
  };
  for (const char* part : {"**revenue**", "**Horeca**", "**Region**: Ours."})
    EXPECT_TRUE(has(resource("glossary://business-terms"), part));
  EXPECT_FALSE(has(resource("glossary://business-terms"), "**region**"));
  for (const char* part :
       {"## customers", "## erp_invoices", "- target INTEGER", "- email TEXT, masked"})
    EXPECT_TRUE(has(resource("schema://shop"), part));
  const auto prompt = [&](const char* name, const Json& arguments) {
    return bridge.request("prompts/get", {{"name", name}, {"arguments", arguments}}).dump();
  };
  EXPECT_TRUE(has(prompt("weekly_sales_report", Json::object()), "last_week"));
  EXPECT_TRUE(has(prompt("late_orders_check", Json::object()), "Call late_orders"));
  Json task = bridge.call("create_task", {{"title", "Chase the pallets"}});
  EXPECT_TRUE(has(prompt("draft_email", {{"task_id", task["id"].dump()}}), "Chase the pallets"));
  EXPECT_TRUE(has(prompt("draft_email", {{"topic", "sick days"}}), "leave-policy.md"));
  EXPECT_TRUE(has(prompt("draft_email", {{"task_id", "999"}}), "no task"));
  EXPECT_TRUE(has(run({{"--demo", "call", "receivables_aging"}}).output, "████"));
  EXPECT_TRUE(has(
      run({{"--demo", "call", "get_sales_summary", "period=last_year", "group_by=region"}}).output,
      "████"));
}

// The seed has one confirmed order, of 360, and the rest was invoiced directly.
TEST(Reports, ShowWhatWasInvoicedWithoutAnOrder) {
  if (tryton_url().empty()) GTEST_SKIP() << kNoTryton;
  Bridge bridge(tryton_login("bridge"));
  Json sales = bridge.call("get_sales_summary", {{"period", "2000-01-01..2999-01-01"}});
  EXPECT_EQ(sales["totals"]["revenue"], 360);
  EXPECT_EQ(sales["invoiced_revenue"], 2882.5);
  EXPECT_TRUE(has(sales["note"].dump(), "2882.50 EUR"));

  Json acme = bridge.call("find_customer", {{"query", "acme"}})["customers"][0];
  EXPECT_EQ(acme["lifetime_revenue"], 1150);
  EXPECT_EQ(acme["basis"], "invoices");
  acme = bridge.call("find_customer", {{"query", "acme"}, {"basis", "orders"}})["customers"][0];
  EXPECT_EQ(acme["lifetime_revenue"], 0);
  // Globex was last invoiced 50 days ago, but has ordered since.
  EXPECT_EQ(pluck(bridge.call("inactive_customers", {{"days", 15}})["customers"], "name"),
            Json({"Müller & Söhne GmbH", "山田商事"}));
}

TEST(Reports, AgreeWithTrytonsLedger) {
  if (tryton_url().empty()) GTEST_SKIP() << kNoTryton;
  Bridge bridge(tryton_login("bridge"));
  Json aging = bridge.call("receivables_aging");
  EXPECT_EQ(aging["total"], 2482.83);
  EXPECT_EQ(aging["currency"], "EUR");
  EXPECT_TRUE(has(bridge.call("late_orders")["note"].dump(), "cannot show which are late"));
  const auto revenue_in = [&](const std::string& period) {
    return bridge.call("get_sales_summary",
                       {{"period", period}, {"basis", "invoices"}, {"group_by", "product"}});
  };
  Json all = revenue_in("2000-01-01..2999-01-01");
  EXPECT_EQ(all["totals"]["revenue"], 2882.5);
  EXPECT_EQ(sum_of(all["rows"], "revenue"), 288250);
  // The invoice of 90 and its credit note are in that total, and cancel out.
  EXPECT_EQ(
      rows_of(
          bridge,
          "SELECT sum(company_amount_untaxed) FROM erp_invoices WHERE abs(amount_untaxed) <> 90")
          [0][0],
      2882.5);
  EXPECT_TRUE(has(Bridge(tryton_login("nogroups")).error_of("receivables_aging"), "read access"));
}

}  // namespace
}  // namespace erp_bridge::test
