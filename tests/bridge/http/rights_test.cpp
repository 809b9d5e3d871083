// Role by route, over HTTP, on a toy source that has every kind of route.

#include <set>

#include "bridge/http/http_server.h"
#include "bridge/http/team_server.h"
#include "bridge/tools/make_tool.h"
#include "tests/bridge/http/client.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

std::string email_for(const Context& context) {
  std::optional<std::string> email = "maria@example.com";
  context.privacy.apply({"people", "email", privacy::DataClass::kEmail}, email);
  return *email;
}

struct Nothing {
  static void fields(auto&& /*field*/) {}
};

struct Contact {
  std::string email;
  static void fields(auto&& field) { field("email", &Contact::email, ""); }
};

Contact contact(int& /*source*/, const Context& context, const Nothing& /*args*/) {
  return {email_for(context)};
}

Family toy_family() {
  const auto source = std::make_shared<int>();
  const View card{"ui://toy/card.html", "card", "A card.", "<p>card</p>", R"({"ui":{}})"};
  return {
      .tools = {make_tool({.name = "find", .view = card}, source, contact),
                make_tool({.name = "report", .tables = {"orders"}}, source, contact),
                make_tool({.name = "note", .effect = Effect::kAddsOwnData}, source, contact),
                make_tool({.name = "post", .effect = Effect::kWritesErp}, source, contact)},
      .resources = {{.prefix = "toy://",
                     .list = [](const Context&) -> std::vector<mcp::ResourceListing> {
                       return {{"toy://maria", "maria", "Her card."}};
                     },
                     .read = [](const Context& context, std::string_view) -> mcp::ResourceContent {
                       return {"text/plain", email_for(context)};
                     }}},
      .prompts = {{.listing = {"remind",
                               "Remind",
                               "Drafts a reminder.",
                               {{"tone", "How to sound.", true}, {"language", "In which."}}},
                   .write =
                       [](const Context& context, const PromptArguments& arguments) {
                         return "Write " + arguments.at("tone") + " to " + email_for(context);
                       },
                   .tools = {"report"}}},
  };
}

std::string token_of(const std::string& user) { return "0123456789abcdef-" + user; }

const std::map<std::string, RoleGrants> kRoles = {
    {"boss", {{"all", "post"}, {"all"}, {"contact", "email"}}},
    {"staff", {{"all"}, {"people"}}},
    {"analyst", {{"report"}, {"Orders"}, {"email"}}},
    {"clerk", {{"note"}}},
};

// A user for each role, of the same name, and `plain` with none.
http::TeamOptions team_options() {
  SignInOptions sign_in{Secret("plain:" + token_of("plain"))};
  for (const auto& [name, grants] : kRoles)
    sign_in.users[name] = {name, token_hash(token_of(name))};
  return {{sign_in}};
}

class Rights : public testing::Test {
 protected:
  Client as(const std::string& user) const { return Client(server.port(), token_of(user)); }

  ScratchDir folder;
  Pipeline pipeline{{toy_family()},
                    {.read_only = false,
                     .limits = {100, 1000},
                     .privacy = {.protect = {"Email"}},
                     .audit = {folder / "audit.jsonl"},
                     .roles = kRoles}};
  http::TeamServer team{pipeline, team_options()};
  http::Server server{{}, std::bind_front(&http::TeamServer::answer, &team)};
};

// What came of it: Shown, masked, refused (-), or challenged for a scope (!).
char outcome_of(const HttpAnswer& answer) {
  if (answer.status == 403) return '!';
  if (answer.json().contains("error")) return '-';
  return has(answer.body, "m***@example.com") ? 'm' : 'S';
}

TEST_F(Rights, EveryRoleGetsWhatItIsGrantedOnEveryRoute) {
  struct Route {
    std::string method, list, key, name, outcomes;
  };
  const std::vector<std::string> users = {"boss", "staff", "analyst", "clerk", "plain"};
  const std::vector<Route> routes = {
      {"tools/call", "tools", "name", "find", "Sm--m"},
      {"tools/call", "tools", "name", "report", "S-S-m"},
      {"tools/call", "tools", "name", "note", "Sm-mm"},
      {"tools/call", "tools", "name", "post", "S---!"},
      {"resources/read", "resources", "uri", "toy://maria", "SmS-m"},
      {"resources/read", "resources", "uri", "ui://toy/card.html", "SS--S"},
      {"prompts/get", "prompts", "name", "remind", "S-S-m"},
  };
  for (const Route& route : routes) {
    for (size_t i = 0; i < users.size(); ++i) {
      SCOPED_TRACE(users[i] + " on " + route.name);
      const char expected = route.outcomes[i];
      const bool allowed = expected == 'S' || expected == 'm';
      Json params = {{route.key, route.name}};
      if (route.list == "prompts") params["arguments"] = {{"tone", "kindly"}};
      EXPECT_EQ(outcome_of(as(users[i]).mcp(route.method, params)), expected);

      const Json line = json_lines_of(folder / "audit.jsonl").back();
      EXPECT_EQ(line["user"], users[i]);
      EXPECT_EQ(line["status"], allowed ? "ok" : "rejected");
      const Json list = as(users[i]).mcp(route.list + "/list").json()["result"][route.list];
      EXPECT_EQ(pluck(list, route.key).get<std::set<std::string>>().contains(route.name), allowed);
    }
  }
}

TEST_F(Rights, AMissingWriteScopeIsAChallenge) {
  EXPECT_EQ(as("plain").call("post").header("www-authenticate"),
            R"(Bearer error="insufficient_scope", scope="erp:write")");
}

TEST_F(Rights, AnOAuthCallerSeesChangesThatItCouldSignInFor) {
  const Caller reader{"ann", {Scope::kErpRead}, nullptr, true};
  EXPECT_EQ(pipeline.tool_names(reader).size(), 4);
  EXPECT_EQ(pipeline.call_tool(reader, "note", {}, {}).missing_scope, Scope::kTasksWrite);
  const Caller stranger{"bob", {Scope::kKbRead}};
  EXPECT_TRUE(pipeline.tool_names(stranger).empty() && pipeline.list_resources(stranger).empty() &&
              pipeline.list_prompts(stranger).empty());
  EXPECT_THROW(pipeline.read_resource(stranger, "toy://maria", {}), mcp::MissingScope);
  EXPECT_THROW(pipeline.get_prompt(stranger, "remind", {}, {}), mcp::MissingScope);
}

TEST_F(Rights, AnUnknownToolsMessageNamesOnlyTheCallersOwn) {
  EXPECT_EQ(as("clerk").call("reprot").json()["error"]["message"],
            "Unknown tool 'reprot'. The tools are: note.");
}

TEST_F(Rights, PromptsCheckTheirArguments) {
  const auto get = [&](const Json& arguments) {
    return as("boss").mcp("prompts/get", {{"name", "remind"}, {"arguments", arguments}}).json();
  };
  EXPECT_EQ(get({{"tone", "kindly"}, {"language", ""}})["result"]["messages"], R"([{"role": "user",
      "content": {"type": "text", "text": "Write kindly to maria@example.com"}}])"_json);
  EXPECT_EQ(json_lines_of(folder / "audit.jsonl").back()["arguments"]["arguments"]["tone"],
            "kindly");
  EXPECT_EQ(get({{"tone", " "}})["error"]["code"], -32602);
  EXPECT_TRUE(has(get({{"tone", "a"}, {"langauge", "b"}}).dump(), "Did you mean 'language'?"));
  EXPECT_TRUE(has(get({{"tone", 5}}).dump(), "must be text"));
}

TEST_F(Rights, AToolNamesItsView) {
  const Json tool = as("boss").mcp("tools/list").json()["result"]["tools"][0];
  const Json uri = tool["_meta"]["ui"]["resourceUri"];
  EXPECT_EQ(as("boss").mcp("resources/read", {{"uri", uri}}).json()["result"]["contents"],
            R"([{"uri": "ui://toy/card.html", "mimeType": "text/html;profile=mcp-app",
                 "text": "<p>card</p>", "_meta": {"ui": {}}}])"_json);
}

}  // namespace
}  // namespace erp_bridge::test
