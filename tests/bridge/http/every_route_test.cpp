// Role by route and scope by route, for all that the demo offers. A new tool, resource or prompt
// fails here until it has a row.

#include <regex>
#include <set>

#include "bridge/config/load.h"
#include "bridge/http/configure.h"
#include "bridge/tools/catalog.h"
#include "tests/bridge/http/client.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

constexpr std::string_view kTeam = R"(
demo: true
readonly: false
rate_limit: 0
custom_tools:
  partner_emails: {description: Lists addresses., sql: SELECT email FROM erp_partners}
roles:
  boss: {tools: [all, create_invoice, update_partner], tables: [all], reveal: [contact]}
  staff: {tools: [all], tables: [all]}
  shop: {tools: [all], tables: [customers]}
  clerk: {tools: [late_orders, list_tasks, update_partner], tables: [erp_orders, erp_partners]}
  monitor: {tools: []}
users:
  boss: {role: boss}
  staff: {role: staff}
  shop: {role: shop}
  clerk: {role: clerk}
  monitor: {role: monitor}
)";

const std::vector<std::string> kUsers = {"boss", "staff", "shop", "clerk", "monitor", "no-role"};

struct Kind {
  std::string method, list, key;
};
const Kind kTool{"tools/call", "tools", "name"};
const Kind kResource{"resources/read", "resources", "uri"};
const Kind kPrompt{"prompts/get", "prompts", "name"};

struct Route {
  Kind kind;
  std::string name;
  // A letter for each of kUsers. Answered: with an email address Shown, masked, or with none (+).
  // Refused: although it is listed (x), or unlisted (-).
  std::string outcomes;
  std::string scopes;  // all of which it needs
  std::string arguments = "{}";

  Json params() const { return {{kind.key, name}, {"arguments", Json::parse(arguments)}}; }
};

const std::vector<Route> kRoutes = {
    {kTool, "list_invoices", "+++--+", "erp:read", R"({"limit":1})"},
    {kTool, "get_partner", "Smm--m", "erp:read", R"({"partner_id":3})"},
    {kTool, "search_products", "+++--+", "erp:read"},
    {kTool, "create_invoice", "+-----", "erp:write",
     R"({"partner_id":3,"lines":[{"product_id":1,"quantity":1}]})"},
    {kTool, "update_partner", "S--m--", "erp:write", R"({"partner_id":3,"email":"a@b.example"})"},
    {kTool, "get_sales_summary", "++x--+", "erp:read", R"({"period":"last_month"})"},
    {kTool, "find_customer", "++---+", "erp:read", R"({"query":"cafe"})"},
    {kTool, "late_orders", "++-+-+", "erp:read"},
    {kTool, "inactive_customers", "++---+", "erp:read"},
    {kTool, "receivables_aging", "++---+", "erp:read"},
    {kTool, "list_tables", "+++--+", "sql:read"},
    {kTool, "describe_table", "Smm--m", "sql:read", R"({"table":"customers"})"},
    {kTool, "describe_table", "Smx--m", "sql:read erp:read", R"({"table":"erp_partners"})"},
    {kTool, "run_readonly_query", "Smm--m", "sql:read", R"({"sql":"SELECT email FROM customers"})"},
    {kTool, "run_readonly_query", "Smx--m", "sql:read erp:read",
     R"({"sql":"SELECT email FROM erp_partners","source":"erp"})"},
    {kTool, "run_readonly_query", "Smx--m", "sql:read sheets:read",
     R"({"sql":"SELECT * FROM sheet_tradefairleads","source":"sheets"})"},
    {kTool, "partner_emails", "Smx--m", "sql:read erp:read"},
    {kTool, "sheets_read_range", "Smm--m", "sheets:read", R"({"range":"TradeFairLeads"})"},
    {kTool, "search_knowledge_base", "Smm--m", "kb:read", R"({"query":"payroll portal mistake"})"},
    {kTool, "create_task", "Smm--m", "tasks:write", R"({"title":"Mail mia@shop.example"})"},
    {kTool, "list_tasks", "Smmm-m", "tasks:read"},
    {kTool, "update_task_status", "Smm--m", "tasks:write", R"({"task_id":4,"status":"done"})"},
    {kResource, "ui://erp-bridge/chart.html", "+++--+", "erp:read"},
    {kResource, "glossary://business-terms", "++++-+", "erp:read"},
    {kResource, "schema://shop", "+++--+", "sql:read"},
    {kResource, "kb://pay-and-benefits.md", "Smm--m", "kb:read"},
    {kPrompt, "weekly_sales_report", "+++--+", "erp:read"},
    {kPrompt, "late_orders_check", "++-+-+", "erp:read"},
    {kPrompt, "draft_email", "Smmm-m", "tasks:read", R"({"task_id":"4"})"},
    {kPrompt, "draft_email", "Smmx-m", "tasks:read kb:read",
     R"({"topic":"payroll portal mistake"})"},
};

std::string token_of(const std::string& user) { return "0123456789abcdef-" + user; }

bool is_answer(const Json& response) {
  return response.contains("result") && !response["result"].value("isError", false);
}

class EveryRoute : public testing::Test {
 protected:
  Settings load() const {
    folder.write("erp-bridge.yaml", kTeam);
    std::string tokens;
    for (const std::string& user : kUsers) tokens += user + ":" + token_of(user) + ",";
    return load_configuration({folder.path(), {}, {{"DATA_DIR", "."}, {"MCP_API_TOKENS", tokens}}})
        .settings;
  }

  Client as(const std::string& user) const { return Client(server.port(), token_of(user)); }

  std::set<std::string> listed(const std::string& user, const Kind& kind) const {
    return pluck(as(user).mcp(kind.list + "/list").json()["result"][kind.list], kind.key);
  }

  char outcome_of(const std::string& user, const Route& route) const {
    static const std::regex address(R"(\w@\w+\.)");
    const HttpAnswer answer = as(user).mcp(route.kind.method, route.params());
    const bool is_answered = is_answer(answer.json());
    const Json line = json_lines_of(settings.audit_log).back();
    EXPECT_EQ(line["user"], user);
    EXPECT_EQ(line["status"], is_answered ? "ok" : "rejected") << line;

    const bool is_listed = listed(user, route.kind).contains(route.name);
    if (!is_answered) return is_listed ? 'x' : '-';
    EXPECT_TRUE(is_listed) << user;
    if (std::regex_search(answer.body, address)) return 'S';
    return has(answer.body, "***@") ? 'm' : '+';
  }

  bool is_answered_with(Scopes scopes, const Route& route) {
    const Json request = {
        {"jsonrpc", "2.0"}, {"id", 1}, {"method", route.kind.method}, {"params", route.params()}};
    const mcp::Message message = mcp::parse_message(request.dump(), mcp::kNewestHandshake);
    return is_answer(Json::parse(
        mcp::Dispatcher(pipeline).answer(message.requests.at(0), {"ann", scopes}, {}).response));
  }

  ScratchDir folder;
  Settings settings = load();
  Pipeline pipeline{configured_families(settings), pipeline_options(settings)};
  http::TeamServer team{pipeline, http::team_options(settings)};
  http::Server server{{}, std::bind_front(&http::TeamServer::answer, &team)};
};

TEST_F(EveryRoute, HasARow) {
  const auto has_row = [](const Kind& kind, std::string_view name) {
    // One row stands for all the resources of a template.
    return std::ranges::any_of(kRoutes, [&](const Route& route) {
      return route.kind.list == kind.list &&
             (route.name == name || (route.name.starts_with("kb://") && name.starts_with("kb://")));
    });
  };
  for (const Kind& kind : {kTool, kPrompt}) {
    for (const std::string& name : listed("boss", kind)) EXPECT_TRUE(has_row(kind, name)) << name;
  }
  for (const mcp::ResourceListing& resource : pipeline.list_resources(local_caller())) {
    EXPECT_TRUE(has_row(kResource, resource.uri)) << resource.uri;
  }
  // Or a new tool that changes the ERP would be missed above.
  EXPECT_EQ(listed("boss", kTool).size(), pipeline.tool_names(local_caller()).size());
}

TEST_F(EveryRoute, GivesEachRoleWhatItIsGranted) {
  for (const Route& route : kRoutes) {
    SCOPED_TRACE(route.name + " " + route.arguments);
    std::string outcomes;
    for (const std::string& user : kUsers) outcomes += outcome_of(user, route);
    EXPECT_EQ(outcomes, route.outcomes);
  }
}

TEST_F(EveryRoute, NeedsItsScopesAndNoOthers) {
  const auto all_but = [](Scope withheld) {
    Scopes scopes;
    for (const std::string_view name : enum_names(Scope{})) {
      const Scopes more = Scopes::parse(scopes.to_string() + " " + std::string(name));
      if (!more.has(withheld)) scopes = more;
    }
    return scopes;
  };
  for (const Route& route : kRoutes) {
    SCOPED_TRACE(route.name + " " + route.arguments);
    const Scopes needed = Scopes::parse(route.scopes);
    EXPECT_TRUE(is_answered_with(needed, route));
    for (size_t i = 0; i < enum_names(Scope{}).size(); ++i) {
      const auto scope = static_cast<Scope>(i);
      EXPECT_EQ(is_answered_with(all_but(scope), route), !needed.has(scope)) << name_of(scope);
    }
  }
}

TEST_F(EveryRoute, InstructionsNameOnlyTheCallersFamilies) {
  const auto instructions_for = [&](const std::string& user) -> std::string {
    return as(user).mcp("server/discover").json()["result"]["instructions"];
  };
  EXPECT_TRUE(has(instructions_for("staff"), "sheets_read_range"));
  EXPECT_FALSE(has(instructions_for("clerk"), "sheets_read_range"));
}

TEST_F(EveryRoute, NamesOnlyGrantedTables) {
  for (const std::string& text :
       {as("shop").call("list_tables").body,
        as("shop").mcp("resources/read", {{"uri", "schema://shop"}}).body}) {
    EXPECT_TRUE(has(text, "customers"));
    for (const char* other : {"order_lines", "erp_partners", "sheet_tradefairleads"}) {
      EXPECT_FALSE(has(text, other));
    }
  }
}

TEST_F(EveryRoute, AConfirmationServesOnlyTheUserWhoSawThePreview) {
  Json change = {{"partner_id", 3}, {"city", "Leuven"}};
  change["confirmation"] = as("boss")
                               .call("update_partner", change)
                               .json()["result"]["structuredContent"]["confirmation"];
  EXPECT_TRUE(has(as("clerk").call("update_partner", change).body, "not given to this user"));
  EXPECT_TRUE(is_answer(as("boss").call("update_partner", change).json()));
}

}  // namespace
}  // namespace erp_bridge::test
