#include "bridge/mcp/dispatcher.h"

#include <random>

#include "bridge/version.h"
#include "tests/bridge/mcp/toy_service.h"
#include "tests/support/checks.h"

namespace erp_bridge::mcp {
namespace {

Reply reply_to(std::string_view text, std::optional<Revision> settled = {}) {
  ToyService service;
  return Dispatcher(service).answer(parse_message(text, settled).requests.at(0), local_caller(),
                                    {});
}

Json answer(const Json& message, std::optional<Revision> settled = {}) {
  return Json::parse(reply_to(message.dump(), settled).response);
}

Json modern(const std::string& method, Json params = Json::object()) {
  params.emplace("_meta", modern_meta());
  return answer(request(0, method, params));
}

Json server_info() { return {{"name", "erp-bridge"}, {"version", kVersion}}; }

TEST(Modern, DiscoverDescribesTheServer) {
  Json expected = R"({"resultType": "complete", "ttlMs": 0, "cacheScope": "private",
      "supportedVersions": ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"],
      "capabilities": {"tools": {"listChanged": false}, "resources": {"listChanged": false, "subscribe": false}},
      "instructions": "Be brief."})"_json;
  expected["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  EXPECT_EQ(modern("server/discover"), Json({{"jsonrpc", "2.0"}, {"id", 0}, {"result", expected}}));
}

TEST(Modern, ACallNeedsNothingBeforeIt) {
  Json result = modern("tools/call", {{"name", "echo"}, {"arguments", {{"qty", 7}}}})["result"];
  EXPECT_EQ(result["_meta"]["io.modelcontextprotocol/serverInfo"], server_info());
  result.erase("_meta");
  EXPECT_EQ(result, R"({"resultType": "complete", "isError": false, "structuredContent": {"qty": 7},
                        "content": [{"type": "text", "text": "{\"qty\":7}"}]})"_json);
}

TEST(Modern, ListsAndReadsCarryTheCacheFields) {
  for (const char* method :
       {"tools/list", "resources/list", "resources/templates/list", "resources/read"}) {
    const Json result = modern(method, {{"uri", "toy://a"}})["result"];
    EXPECT_EQ(Json({result["resultType"], result["ttlMs"], result["cacheScope"]}),
              Json({"complete", 0, "private"}));
  }
}

TEST(Modern, TheHandshakesMethodsAreGone) {
  for (const char* method : {"initialize", "ping", "logging/setLevel", "resources/subscribe"}) {
    EXPECT_EQ(modern(method)["error"]["code"], -32601) << method;
  }
}

TEST(Modern, ChecksItsMeta) {
  Json meta = modern_meta();
  meta["io.modelcontextprotocol/protocolVersion"] = "2025-11-25";
  const Json error = modern("no/such", {{"_meta", meta}})["error"];
  EXPECT_EQ(error["code"], -32022);
  EXPECT_EQ(error["data"], R"({"supported": ["2026-07-28"], "requested": "2025-11-25"})"_json);
  meta.erase("io.modelcontextprotocol/clientCapabilities");
  EXPECT_EQ(modern("tools/list", {{"_meta", meta}})["error"]["code"], -32602);
}

TEST(Modern, ASubscriptionIsAcknowledgedAndEnded) {
  const Reply reply =
      reply_to(request("listen:0", "subscriptions/listen", {{"_meta", modern_meta()}}).dump());
  EXPECT_EQ(Json::parse(reply.notification), R"({"jsonrpc": "2.0",
      "method": "notifications/subscriptions/acknowledged",
      "params": {"notifications": {}, "_meta": {"io.modelcontextprotocol/subscriptionId": "listen:0"}}})"_json);
  EXPECT_EQ(
      Json::parse(reply.response)["result"]["_meta"]["io.modelcontextprotocol/subscriptionId"],
      "listen:0");
}

TEST(Handshake, EchoesAKnownVersionAndOtherwiseOffersTheNewest) {
  const auto settled = [](const Json& wanted) {
    return answer(
        request(1, "initialize", {{"protocolVersion", wanted}}))["result"]["protocolVersion"];
  };
  for (const char* known : {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"})
    EXPECT_EQ(settled(known), known);
  for (const Json& other : {Json("2026-07-28"), Json("1999"), Json()})
    EXPECT_EQ(settled(other), "2025-11-25");
  EXPECT_EQ(answer(request(1, "initialize"))["result"]["serverInfo"], server_info());
}

TEST(Handshake, EachRevisionGetsOnlyWhatItKnows) {
  const auto keys = [](const Json& object) {
    std::string joined;
    for (const auto& member : object.items()) joined += member.key() + " ";
    return joined;
  };
  const auto tool = [&](Revision revision) {
    return keys(answer(request(1, "tools/list"), revision)["result"]["tools"][0]);
  };
  EXPECT_EQ(tool(Revision::k2024_11_05), "description inputSchema name ");
  EXPECT_EQ(tool(Revision::k2025_03_26), "annotations description inputSchema name ");
  EXPECT_EQ(tool(Revision::k2025_06_18),
            "_meta annotations description inputSchema name outputSchema title ");
  const Json call = request(1, "tools/call", {{"name", "echo"}, {"_meta", {{"progressToken", 1}}}});
  EXPECT_EQ(keys(answer(call, Revision::k2025_03_26)["result"]), "content isError ");
  EXPECT_EQ(keys(answer(call, Revision::k2025_11_25)["result"]),
            "content isError structuredContent ");
  EXPECT_EQ(answer(request(1, "ping"))["result"], Json::object());
}

TEST(Errors, AToolsFailureIsTextAloneAndAnUnknownToolIsAProtocolError) {
  EXPECT_EQ(answer(request(1, "tools/call", {{"name", "fail"}}))["result"],
            R"({"content": [{"type": "text", "text": "It failed."}], "isError": true})"_json);
  EXPECT_EQ(answer(request(1, "tools/call", {{"name", "nope"}}))["error"]["code"], -32602);
  EXPECT_EQ(answer(request(1, "tools/call"))["error"]["code"], -32602);
  EXPECT_EQ(answer(request(1, "tools/list", {{"cursor", ""}}))["error"]["code"], -32602);
  EXPECT_EQ(answer(request(1, "resources/read", {{"uri", "toy://b"}}))["error"]["data"]["uri"],
            "toy://b");
}

TEST(Errors, KeepTheIdWhenItCanBeRead) {
  const std::vector<std::tuple<std::string, int, Json>> cases = {
      {"nonsense", -32700, nullptr},
      {"42", -32600, nullptr},
      {"[]", -32600, nullptr},
      {R"({"id":"7","method":"ping"})", -32600, "7"},
      {R"({"jsonrpc":"2.0","id":null,"method":"ping"})", -32600, nullptr},
      {R"({"jsonrpc":"2.0","id":1.5,"method":"ping"})", -32600, nullptr},
      {R"({"jsonrpc":"2.0","id":7,"method":3})", -32600, 7},
      {R"({"jsonrpc":"2.0","id":7,"method":"ping","params":[]})", -32602, 7},
      {R"({"jsonrpc":"2.0","id":9007199254740993,"method":"nope"})", -32601, 9007199254740993},
      {R"({"params":{"id":1,"a":)" + std::string(99, '[') + std::string(99, ']') + R"(},"id":7})",
       -32700, 7},
  };
  for (const auto& [text, code, id] : cases) {
    const Json response = Json::parse(reply_to(text).response);
    EXPECT_EQ(response["error"]["code"], code) << text;
    EXPECT_EQ(response["id"], id) << text;
  }
}

TEST(Batches, ExistOnlyIn2025March) {
  const Json ping = request(1, "ping");
  const auto is_taken = [](const Json& batch, std::optional<Revision> settled) {
    return parse_message(batch.dump(), settled).is_batch;
  };
  EXPECT_TRUE(is_taken({ping, ping}, Revision::k2025_03_26));
  EXPECT_TRUE(is_taken({ping, ping}, std::nullopt));
  EXPECT_FALSE(is_taken({ping, ping}, Revision::k2025_06_18));
  EXPECT_FALSE(is_taken({ping, request(2, "initialize")}, std::nullopt));
  EXPECT_FALSE(
      is_taken({ping, request(2, "tools/list", {{"_meta", modern_meta()}})}, std::nullopt));
  EXPECT_FALSE(is_taken(Json(kMaxBatchSize + 1, ping), std::nullopt));
}

TEST(Errors, AnyDamagedMessageGetsWellFormedAnswers) {
  ToyService service;
  const std::string whole =
      request(1, "tools/call",
              {{"name", "echo"}, {"arguments", {{"a", {1, "é"}}}}, {"_meta", modern_meta()}})
          .dump();
  std::mt19937 random(6);
  for (int i = 0; i < 3000; ++i) {
    std::string text = whole;
    text[random() % text.size()] = static_cast<char>(random());
    text.erase(random() % text.size(), random() % 8);
    const Message message = parse_message(text, {});
    for (const Request& each : message.requests) {
      if (each.is_notification()) continue;
      const Json response =
          Json::parse(Dispatcher(service).answer(each, local_caller(), {}).response);
      ASSERT_NE(response.contains("result"), response.contains("error")) << text;
    }
  }
}

}  // namespace
}  // namespace erp_bridge::mcp
