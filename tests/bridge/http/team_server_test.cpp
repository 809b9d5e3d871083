#include <csignal>
#include <future>

#include "backends/common/text.h"
#include "tests/bridge/http/client.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

const std::string kAnn = "ann-0123456789%41:bcdef";
const std::string kBob = "bob-0123456789abcdef";
const Json kPartner = {{"partner_id", 3}};

Variables demo(Variables more = {}) {
  more.insert({{"DEMO", "true"}, {"MCP_API_TOKENS", "ann:" + kAnn + ", bob:" + kBob}});
  return more;
}

std::string handshake_request(const std::string& method, const Json& params = Json::object()) {
  return Json{{"jsonrpc", "2.0"}, {"id", 7}, {"method", method}, {"params", params}}.dump();
}

TEST(TeamServer, RefusesToStartUnlessItIsSafe) {
  const DeadPort erp;
  const std::vector<std::pair<Variables, std::string>> cases = {
      {{{"BACKEND_URL", erp.url()}}, "HTTP needs sign-in"},
      {{{"DEMO", "true"}, {"HOST", "0.0.0.0"}}, "HTTP needs sign-in"},
      {demo({{"MCP_API_TOKENS", "ann:tiny-secret"}}), "Entry 1 of MCP_API_TOKENS has too short"},
      {demo({{"MCP_API_TOKENS", "tiny-secret-with-no-user"}}), "names no user"},
      {demo({{"MCP_API_TOKENS", "a:" + kAnn + " b:tiny-secret"}}), "commas separate"},
      {demo({{"MCP_API_TOKENS", "a:" + kAnn + ",b:" + kAnn}}), "same token"},
      {demo({{"MCP_API_TOKENS", "local-stdio:" + kAnn}}), "give that user another"},
      {demo({{"MCP_ALLOWED_HOSTS", "*.example.com"}}), "whole host names"},
      {demo({{"OAUTH_ISSUER", erp.url()}}), "needs PUBLIC_URL"},
      {demo({{"OAUTH_ISSUER", "http://id.invalid"}, {"PUBLIC_URL", erp.url()}}), "https://"},
      {demo({{"TLS_KEY_FILE", "/key.pem"}}), "needs both"},
      {demo({{"TLS_CERT_FILE", "/none.pem"}, {"TLS_KEY_FILE", "/none.pem"}}), "TLS_CERT_FILE"},
  };
  for (const auto& [settings, expected] : cases) {
    const std::string message =
        message_of<std::runtime_error>([&] { const HttpBridge bridge(settings); });
    EXPECT_TRUE(has(message, expected));
    EXPECT_FALSE(has(message, "tiny-secret") || has(message, kAnn));
  }
}

TEST(TeamServer, TheDemoOnLoopbackNeedsNoToken) {
  HttpBridge bridge(Variables{{"DEMO", "true"}});
  EXPECT_EQ(bridge.client().call("get_partner", kPartner).json()["result"]["isError"], false);
  EXPECT_EQ(pluck(bridge.audit_lines(), "user"), Json::array({"anonymous"}));
}

TEST(TeamServer, NamesEachCallerAndRecordsFailedSignIns) {
  HttpBridge bridge(demo());
  EXPECT_EQ(bridge.client(kAnn).call("search_products", {{"query", kBob}}).status, 200);
  EXPECT_EQ(bridge.client()
                .mcp("tools/list", Json::object(), {{"Authorization", "bearer " + kBob}})
                .status,
            200);

  const HttpAnswer none = bridge.client().request("POST /mcp?access_token=" + kAnn, "{}");
  EXPECT_EQ(none.status, 401);
  EXPECT_TRUE(none.header("www-authenticate").starts_with("Bearer scope=\"erp:read"));
  const HttpAnswer wrong = bridge.client(kAnn + "x").call("get_partner", kPartner);
  EXPECT_EQ(wrong.status, 401);
  EXPECT_TRUE(has(wrong.header("www-authenticate"), "error=\"invalid_token\""));
  EXPECT_EQ(bridge.client().request("POST /mcp", "", {{"Content-Length", "999999"}}).status, 401);

  const Json lines = bridge.audit_lines();
  EXPECT_EQ(pluck(lines, "user"), Json({"ann", "anonymous", "anonymous", "anonymous"}));
  EXPECT_EQ(pluck(lines, "tool"), Json({"search_products", "sign-in", "sign-in", "sign-in"}));
  EXPECT_EQ(lines[2]["arguments"]["peer"], "127.0.0.1");
  EXPECT_FALSE(has(lines.dump() + bridge.process().errors(), "0123456789"));
}

TEST(TeamServer, ChecksHostAndOrigin) {
  HttpBridge bridge(demo({{"MCP_ALLOWED_HOSTS", "ERP.example.com:8443"}}));
  const std::vector<std::pair<Headers, int>> cases = {
      {{{"Host", "erp.example.com"}, {"Origin", "https://erp.example.com"}}, 200},
      {{{"Host", "[::1]:8000"}, {"Origin", "http://localhost:6274"}}, 200},
      {{{"Host", "other.example.com"}}, 403},
      {{{"Host", "127.0.0.1.example.com"}}, 403},
      {{{"Host", ""}}, 403},
      {{{"Origin", "https://other.example.com"}}, 403},
      {{{"Origin", "http://localhost:1@other.example.com"}}, 403},
      {{{"Origin", "null"}}, 403},
  };
  for (auto [headers, status] : cases) {
    const HttpAnswer answer = bridge.client(kAnn).mcp("tools/list", Json::object(), headers);
    EXPECT_EQ(answer.status, status) << Json(headers);
    EXPECT_EQ(answer.header("access-control-allow-origin"), status == 200 ? headers["Origin"] : "");
  }
}

TEST(TeamServer, AnswersEachRouteAsDocumented) {
  HttpBridge bridge(demo());
  const auto status = [&](const std::string& token, const std::string& start,
                          Headers headers = {}) {
    return bridge.client(token).request(start, "", std::move(headers)).status;
  };
  EXPECT_EQ(status("", "GET /healthz", {{"Host", "10.0.0.7"}}), 200);
  EXPECT_EQ(status("", "GET /metrics"), 401);
  EXPECT_EQ(status("", "OPTIONS /mcp"), 204);
  EXPECT_EQ(status("", "GET /.well-known/oauth-protected-resource"), 404);
  EXPECT_EQ(status(kAnn, "GET /mcp"), 405);
  EXPECT_EQ(status(kAnn, "DELETE /mcp"), 405);
  EXPECT_EQ(status(kAnn, "POST /mcp", {{"Content-Type", "text/plain"}}), 415);

  bridge.client(kAnn).call("get_partner", kPartner);
  bridge.client(kAnn).call("made_up");
  const std::string metrics = bridge.client(kBob).request("GET /metrics").body;
  EXPECT_TRUE(has(metrics, "\nerp_bridge_calls_total{tool=\"get_partner\",status=\"ok\"} 1\n"));
  EXPECT_TRUE(has(metrics, "_seconds_bucket{tool=\"get_partner\",le=\"+Inf\"} 1\n"));
  EXPECT_TRUE(has(metrics, "\nerp_bridge_http_responses_total{code=\"405\"} 2\n"));
  EXPECT_FALSE(has(metrics, "made_up") || has(metrics, "ann"));
}

TEST(TeamServer, GivesEachEraItsStatusCodes) {
  HttpBridge bridge(demo());
  const auto outcome = [](const HttpAnswer& answer) {
    const Json error = answer.body.starts_with('{') ? answer.json()["error"] : Json();
    return std::pair(answer.status, error.is_null() ? 0 : error["code"].get<int>());
  };
  const auto post = [&](const std::string& body, const std::string& version = "") {
    return outcome(
        bridge.client(kAnn).request("POST /mcp", body, {{"MCP-Protocol-Version", version}}));
  };
  const auto read = [&](const std::string& uri, Headers headers) {
    return outcome(bridge.client(kAnn).mcp("resources/read", {{"uri", uri}}, std::move(headers)));
  };
  const std::string ping = handshake_request("ping");
  EXPECT_EQ(post(ping), std::pair(200, 0));
  EXPECT_EQ(post("[" + ping + "," + ping + "]"), std::pair(200, 0));
  EXPECT_EQ(post("[" + ping + "]", "2025-06-18"), std::pair(400, -32600));
  EXPECT_EQ(post(R"({"jsonrpc":"2.0","method":"notifications/initialized"})"), std::pair(202, 0));
  EXPECT_EQ(post("{"), std::pair(400, -32700));
  EXPECT_EQ(post(handshake_request("nope"), "2025-11-25"), std::pair(200, -32601));
  EXPECT_EQ(post(ping, "1999-01-01"), std::pair(400, -32022));
  EXPECT_EQ(post(handshake_request("tools/list"), "2026-07-28"), std::pair(400, -32602));
  EXPECT_EQ(post(handshake_request("initialize"), "2026-07-28"), std::pair(400, -32020));

  EXPECT_EQ(outcome(bridge.client(kAnn).mcp("ping")), std::pair(404, -32601));
  EXPECT_EQ(read("x://a%20b", {}), std::pair(200, -32602));
  EXPECT_EQ(read("x://é", {{"Mcp-Name", "=?base64?" + base64("x://é") + "?="}}),
            std::pair(200, -32602));
  for (const std::string header : {"Mcp-Name", "Mcp-Method", "MCP-Protocol-Version"}) {
    EXPECT_EQ(read("x://a", {{header, ""}}), std::pair(400, -32020));
    EXPECT_EQ(read("x://a", {{header, "2025-11-25"}}), std::pair(400, -32020));
  }
  const HttpAnswer stream = bridge.client(kAnn).mcp("subscriptions/listen");
  EXPECT_EQ(stream.header("content-type"), "text/event-stream");
  EXPECT_TRUE(has(stream.body, "subscriptions/acknowledged"));
}

TEST(TeamServer, LimitsEachUsersCalls) {
  HttpBridge bridge(demo({{"RATE_LIMIT", "2"}}));
  EXPECT_EQ(bridge.client(kAnn).mcp("tools/list").status, 200);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(bridge.client(kAnn).call("search_products").status, 200);
  const HttpAnswer refused = bridge.client(kAnn).call("search_products");
  EXPECT_EQ(refused.status, 429);
  EXPECT_GE(std::stoi(refused.header("retry-after")), 1);
  EXPECT_TRUE(has(bridge.audit_lines().back()["reason"].dump(), "RATE_LIMIT"));

  const std::string call = handshake_request("tools/call", {{"name", "search_products"}});
  EXPECT_EQ(bridge.client(kBob).request("POST /mcp", fmt::format("[{0},{0},{0}]", call)).status,
            429);
  EXPECT_EQ(bridge.client(kBob).call("search_products").status, 200);
}

// A generic ERP with no products, which answers once it is let go.
class SlowErp : public testing::Test {
 protected:
  std::promise<void> let_go;
  FakeServer erp{[wait = let_go.get_future().share()](const Received& request) {
    wait.wait_for(std::chrono::seconds(30));
    const Json result = {{"total", 0}, {"products", Json::array()}};
    return http_answer(
        200, Json{{"jsonrpc", "2.0"}, {"id", Json::parse(request.body)["id"]}, {"result", result}}
                 .dump());
  }};
  HttpBridge bridge{
      {{"BACKEND_URL", erp.url()}, {"BACKEND_KIND", "generic"}, {"MCP_API_TOKENS", "ann:" + kAnn}}};

  void await(const std::function<bool()>& done) {
    for (int waits = 0; !done(); ++waits) {
      ASSERT_LT(waits, 4000);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
};

TEST_F(SlowErp, OnlyAModernClientCancelsByHangingUp) {
  const Json params = {{"name", "search_products"}};
  for (const bool modern : {false, true}) {
    const Client client = bridge.client(kAnn);
    client.send(modern ? client.mcp_text("tools/call", params)
                       : client.request_text("POST /mcp", handshake_request("tools/call", params)));
    erp.await_requests(modern ? 2 : 1);
  }
  await([&] { return !bridge.audit_lines().empty(); });
  let_go.set_value();
  await([&] { return bridge.audit_lines().size() == 2; });
  EXPECT_EQ(pluck(bridge.audit_lines(), "reason"),
            Json::array({"The call was cancelled.", nullptr}));
}

TEST_F(SlowErp, SigtermLetsTheCallUnderWayFinish) {
  {
    Client client = bridge.client(kAnn);
    client.send(client.mcp_text("tools/call", {{"name", "search_products"}}));
    erp.await_requests(1);
    ::kill(bridge.process().id(), SIGTERM);
    await([&] { return static_cast<bool>(has(bridge.process().errors(), "Stopping")); });
    let_go.set_value();
    EXPECT_EQ(client.receive().json()["result"]["isError"], false);
  }
  EXPECT_EQ(bridge.process().finish().status, 0);
}

}  // namespace
}  // namespace erp_bridge::test
