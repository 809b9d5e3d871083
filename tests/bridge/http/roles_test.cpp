// Roles from the settings file, on the demo's ERP and database.

#include <thread>

#include "bridge/access/tokens.h"
#include "tests/bridge/http/client.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

constexpr std::string_view kTeam = R"(
rate_limit: 0
roles:
  sales:
    tools: [all]
    tables: [Customers]
    reveal: [email]
  finance:
    tools: [list_invoices, list_tables, describe_table, run_readonly_query]
    tables: [all]
  stock:
    tools: [all]
    tables: [products, orders]
  default:
    tools: [search_products, run_readonly_query]
users:
  sam: {role: sales}
  fay: {role: finance}
  stu: {role: stock}
)";

std::string token_of(const std::string& user) { return "0123456789abcdef-" + user; }

Variables demo_with(const std::vector<std::string>& users, Variables more = {}) {
  for (const std::string& user : users) more["MCP_API_TOKENS"] += user + ":" + token_of(user) + ",";
  more["DEMO"] = "true";
  return more;
}

const std::vector<std::string> kUsers = {"sam", "fay", "stu", "guest"};

Json query(const std::string& sql) { return {{"sql", sql}}; }

// Shown, masked or refused (-).
char outcome_of(const HttpAnswer& answer) {
  Json response = answer.json();
  if (response["result"]["isError"] != false) return '-';
  return has(answer.body, "***@") ? 'm' : 'S';
}

TEST(Roles, GrantToolsTablesAndClassesOnEveryRoute) {
  HttpBridge bridge(demo_with(kUsers), kTeam);
  const std::string sql = "run_readonly_query";
  const std::vector<std::tuple<std::string, Json, std::string>> routes = {
      {"get_partner", {{"partner_id", 3}}, "S-m-"},
      {"list_invoices", {{"limit", 1}}, "SSS-"},
      {"search_products", {{"limit", 1}}, "S-SS"},
      {"describe_table", {{"table", "customers"}}, "Sm--"},
      {"describe_table", {{"table", "products"}}, "-SS-"},
      {sql, query("SELECT email FROM customers"), "Sm--"},
      {sql, query("SELECT id FROM customers WHERE email LIKE 'a%'"), "S---"},
      {sql, query("SELECT count(*) FROM main.\"CUSTOMERS\""), "SS--"},
      {sql, query("WITH products AS (SELECT id FROM customers) SELECT * FROM products"), "SS--"},
      {sql, query("SELECT id FROM orders WHERE customer_id IN (SELECT id FROM customers)"), "-S--"},
      {sql, query("SELECT count(*) FROM orders"), "-SS-"},
  };
  for (const auto& [tool, arguments, expected] : routes) {
    std::string outcomes;
    for (const std::string& user : kUsers) {
      outcomes += outcome_of(bridge.client(token_of(user)).call(tool, arguments));
    }
    EXPECT_EQ(outcomes, expected) << tool << " " << arguments;
  }
}

TEST(Roles, NarrowAllowedTablesAndNameNoOtherTable) {
  HttpBridge bridge(demo_with(kUsers, {{"ALLOWED_TABLES", "customers,orders"}}), kTeam);
  Client stu = bridge.client(token_of("stu"));
  EXPECT_EQ(pluck(stu.call("list_tables").json()["result"]["structuredContent"]["tables"], "name"),
            Json::array({"orders"}));
  EXPECT_FALSE(has(stu.call("describe_table", {{"table", "orders"}}).body, "\"customers"));
  EXPECT_FALSE(
      has(stu.call("run_readonly_query", query("SELECT * FROM custom")).body, "customers"));
  EXPECT_TRUE(has(stu.call("run_readonly_query", query("SELECT * FROM customers")).body,
                  "your role does not grant it"));
}

TEST(Roles, TwoUsersHammeringOneServerNeverSeeEachOthersView) {
  HttpBridge bridge(demo_with(kUsers), kTeam);
  const std::vector<std::pair<std::string, Json>> calls = {
      {"run_readonly_query", query("SELECT id, email FROM customers LIMIT 3")},
      {"run_readonly_query", query("SELECT count(*) FROM orders")},
      {"get_partner", {{"partner_id", 3}}},
      {"list_tables", Json::object()},
  };
  std::map<std::string, std::vector<std::string>> alone;
  for (const auto& [tool, arguments] : calls) {
    for (const std::string user : {"sam", "fay"}) {
      alone[user].push_back(bridge.client(token_of(user)).call(tool, arguments).body);
    }
    ASSERT_NE(alone["sam"].back(), alone["fay"].back());
  }
  constexpr size_t kRounds = 200;
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (size_t start = 0; start < 8; ++start) {
      // Each connection serves both in turn, as a proxy's does.
      threads.emplace_back([&, start] {
        Client client = bridge.client();
        for (size_t i = start; i < start + kRounds; ++i) {
          const std::string user = i % 2 == 0 ? "sam" : "fay";
          const size_t which = i / 2 % calls.size();
          const Json params = {{"name", calls[which].first}, {"arguments", calls[which].second}};
          ASSERT_EQ(
              client.mcp("tools/call", params, {{"Authorization", "Bearer " + token_of(user)}})
                  .body,
              alone.at(user)[which]);
        }
      });
    }
  }
  const Json users = pluck(bridge.audit_lines(), "user");
  EXPECT_EQ(std::count(users.begin(), users.end(), "sam"), calls.size() + 4 * kRounds);
  EXPECT_EQ(users.size(), 2 * calls.size() + 8 * kRounds);
}

TEST(Roles, AMintedTokenWorksAsPrinted) {
  const std::string output = run({{"token", "Zoë: #1", "--role", "stock"}}).output;
  const std::string token = output.substr(output.find("erpb_"), 69);
  const std::string yaml = output.substr(output.find("\nusers:"));
  EXPECT_FALSE(has(yaml, token));
  HttpBridge bridge(demo_with({}), "roles: {stock: {tools: [search_products]}}" + yaml);
  EXPECT_EQ(outcome_of(bridge.client(token).call("search_products")), 'S');
  EXPECT_EQ(outcome_of(bridge.client(token).call("list_invoices")), '-');
  EXPECT_EQ(bridge.audit_lines().front()["user"], "Zoë: #1");
  EXPECT_EQ(bridge.client(token_hash(token)).call("search_products").status, 401);
}

TEST(Roles, FaultsInTheSettingsAreNamed) {
  const std::string roles =
      "roles: {sales: {tools: [get_partnr, late_orders], tables: [erp_orders]}}\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {roles + "users: {sam: {role: salse}}", "Did you mean 'sales'?"},
      {roles + "users: {smam: {role: sales}}", "MCP_API_TOKENS has no such name"},
      {roles + "users: {bo: {token_sha256: " + token_hash("x") + "}}", "has no role"},
      {"users: {bo: {token_sha256: erpb_tiny-secret}}", "not the token itself"},
      {"roles:\n  sales:\n    tools: []\n    tabels: [orders]", "yaml:4: "},
  };
  for (const auto& [yaml, expected] : cases) {
    const std::string message =
        message_of<std::runtime_error>([&] { const HttpBridge bridge(demo_with({"sam"}), yaml); });
    EXPECT_TRUE(has(message, expected));
    EXPECT_FALSE(has(message, "tiny-secret"));
  }
  const std::string warnings = HttpBridge(demo_with({"sam"}), roles).process().errors();
  EXPECT_TRUE(has(warnings, "Did you mean 'get_partner'?"));
  EXPECT_TRUE(has(warnings, "gets 'late_orders' only once its `tables` has erp_partners."));
  EXPECT_TRUE(has(warnings, "'sam' in MCP_API_TOKENS has no role"));
}

}  // namespace
}  // namespace erp_bridge::test
