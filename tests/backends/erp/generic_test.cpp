// The generic dialect, and through it what all dialects do when a server misbehaves.

#include <atomic>

#include "backends/common/http_client.h"
#include "backends/common/text.h"
#include "backends/erp/time_zone.h"
#include "tests/backends/erp/invoices.h"
#include "tests/backends/erp/servers.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

using Then = Answer::Then;

Answer reply_to(const Received& request, const char* key, const Json& value) {
  return http_answer(
      200, Json{{"jsonrpc", "2.0"}, {"id", Json::parse(request.body)["id"]}, {key, value}}.dump());
}

Answer no_products(const Received& request) {
  return reply_to(request, "result", {{"total", 0}, {"products", Json::array()}});
}

Variables settings_for(const std::string& url, Variables more = {}) {
  more.insert({{"BACKEND_URL", url},
               {"BACKEND_KIND", "generic"},
               {"BACKEND_API_KEY", "key-123456"},
               {"BACKEND_USERNAME", "ann"},
               {"BACKEND_PASSWORD", "pass-\"word"}});
  return more;
}

void expect_one_safe_sentence(const std::string& message) {
  EXPECT_TRUE(message.ends_with('.')) << message;
  for (const char* unwanted : {"\n", ". ", "Traceback", "key-123456", "pass-", "<"}) {
    EXPECT_FALSE(has(message, unwanted));
  }
}

// One call to a server that returns these invoices.
Json list(const Json& invoices, const Json& filter = Json::object(), int total = 1) {
  const FakeServer server([&](const Received& request) {
    return reply_to(request, "result", {{"total", total}, {"invoices", invoices}});
  });
  return Bridge(settings_for(server.url()))
      .request("tools/call", {{"name", "list_invoices"}, {"arguments", filter}})["result"];
}

Json one_invoice(const Json& changes = Json::object()) {
  Json invoice =
      R"({"id": 7, "kind": "invoice", "state": "posted", "partner_id": 3, "currency": "EUR",
      "date": "2020-01-01", "due_date": "2020-01-31", "amount_untaxed": 100.10000000000001,
      "amount_tax": "21.02", "amount_total": 121.12, "amount_due": 21, "colour": "blue"})"_json;
  invoice.update(changes);
  return Json::array({invoice});
}

TEST(Generic, SendsTheDocumentedRequest) {
  const FakeServer server([](const Received& request) {
    return reply_to(request, "result", {{"total", 0}, {"invoices", Json::array()}});
  });
  Bridge(settings_for(server.url() + "/api/rpc?v=2", {{"BACKEND_DATABASE", "live"}}))
      .call("list_invoices", {{"state", "paid"}, {"date_from", "2026-01-01"}, {"limit", 5}});
  const Received request = server.requests().at(0);
  EXPECT_EQ(request.target, "/api/rpc?v=2");
  EXPECT_EQ(request.header("authorization"), "Bearer key-123456");
  EXPECT_EQ(Json::parse(request.body),
            R"({"jsonrpc": "2.0", "id": 1, "method": "invoices.list", "params": {
      "state": "paid", "date_from": "2026-01-01", "overdue": false, "limit": 5, "offset": 0,
      "username": "ann", "password": "pass-\"word", "database": "live"}})"_json);
}

TEST(Generic, DetectionSendsNoCredentialsAndHappensOnce) {
  const FakeServer server([](const Received& request) {
    return has(request.body, "products.search") ? no_products(request) : http_answer(404, "");
  });
  Bridge bridge(settings_for(server.url() + "/api", {{"BACKEND_KIND", "auto"}}));
  bridge.call("search_products");
  const std::vector<Received> requests = server.requests();
  ASSERT_GT(requests.size(), 1);
  for (size_t i = 0; i + 1 < requests.size(); ++i) {
    EXPECT_FALSE(has(requests[i].body, "ann"));
    EXPECT_EQ(requests[i].header("authorization"), "");
  }
  bridge.call("search_products");
  EXPECT_EQ(server.requests().size(), requests.size() + 1);
  EXPECT_EQ(server.connections(), 1);
}

TEST(Generic, StartingAndListingContactNothing) {
  const FakeServer server(no_products);
  Bridge bridge(settings_for(server.url(), {{"BACKEND_KIND", "auto"}}));
  bridge.request("initialize", {{"protocolVersion", "2025-11-25"}});
  bridge.request("tools/list");
  EXPECT_EQ(bridge.process().finish().status, 0);
  EXPECT_EQ(server.connections(), 0);
}

TEST(Generic, TheDemoIgnoresARealErp) {
  const FakeServer server(no_products);
  EXPECT_GT(Bridge(settings_for(server.url()), {"--demo"}).call("search_products")["total"], 0);
  EXPECT_EQ(server.connections(), 0);
}

TEST(Generic, AmountsAreRoundedToTheCurrency) {
  EXPECT_TRUE(has(
      list(one_invoice())["content"][0]["text"].get<std::string>(),
      R"("amount_untaxed":100.10,"amount_tax":21.02,"amount_total":121.12,"amount_due":21.00,"amount_overdue":21.00)"));
  EXPECT_TRUE(has(
      list(one_invoice({{"currency", "KWD"}, {"amount_total", "123456789012345678.901"}})).dump(),
      R"(\"amount_total\":123456789012345678.901,)"));
  EXPECT_EQ(
      list(one_invoice({{"state", "draft"}}))["structuredContent"]["invoices"][0]["amount_due"], 0);
}

TEST(Generic, AReplyThatCouldGiveAWrongTotalIsAnError) {
  const auto complaint = [](const Json& result) {
    return result["content"][0]["text"].get<std::string>();
  };
  EXPECT_TRUE(
      has(complaint(list(one_invoice(), {{"partner_id", 4}})), "does not match the filters"));
  EXPECT_TRUE(has(complaint(list(one_invoice({{"kind", "credit_note"}}))),
                  "has a positive 'amount_total'"));
  EXPECT_TRUE(has(complaint(list(one_invoice({{"amount_total", nullptr}}))),
                  "'invoices[0].amount_total' is missing"));
  EXPECT_TRUE(
      has(complaint(list(one_invoice({{"amount_total", "1.234,50"}}))), "must be a number"));
  EXPECT_TRUE(has(complaint(list(one_invoice({{"amount_total", 1e15}}))),
                  "a string when it is this large"));
  EXPECT_TRUE(has(complaint(list(one_invoice({{"state", "open"}}))),
                  "one of draft, posted, paid, cancelled"));
  EXPECT_TRUE(
      has(complaint(list(Json::array(), Json::object(), 9)), "does not agree with 'total'"));
}

TEST(Generic, ACreditMustBeNegativeThroughout) {
  const Json credit =
      one_invoice({{"kind", "credit_note"}, {"amount_total", -12}, {"amount_untaxed", -10}});
  EXPECT_TRUE(has(list(credit).dump(), "has a positive 'amount_due'"));
}

TEST(Generic, ContactDetailsInFreeTextAreMasked) {
  const Json line = {
      {"description", "Ask +32 2 555 01 67"}, {"quantity", 1}, {"unit_price", 1}, {"amount", 1}};
  const Json invoice =
      list(one_invoice({{"number", "0471-220-118"},
                        {"reference", "for eva@mueller.example"},
                        {"lines", Json::array({line})}}))["structuredContent"]["invoices"][0];
  EXPECT_EQ(only(invoice, {"number", "reference"}),
            Json({"0471-220-118", "for e***@mueller.example"}));
  EXPECT_EQ(invoice["lines"][0]["description"], "Ask ***67");
}

TEST(Generic, AnInvoiceTooLargeForAPageKeepsItsTotalsAndSaysWhatIsLeftOut) {
  const Json line = {{"description", "Widget"}, {"quantity", 1}, {"unit_price", 1}, {"amount", 1}};
  const Json invoice =
      list(one_invoice({{"lines", Json(5000, line)}}))["structuredContent"]["invoices"][0];
  EXPECT_EQ(invoice["amount_total"], 121.12);
  EXPECT_GT(invoice["lines"].size(), 100);
  EXPECT_EQ(invoice["lines"].size() + invoice["lines_omitted"].get<size_t>(), 5000);
}

TEST(Failures, EachIsOneSentenceAndTheNextCallWorks) {
  const std::string head = "HTTP/1.1 200 OK\r\n";
  const std::vector<std::pair<Answer, std::string>> cases = {
      {http_answer(500, "<html><h1>Oops</h1>Traceback: key-123456</html>"),
       "an HTML page (HTTP 500)"},
      {http_answer(200, "<html>Sign in</html>"), "an HTML page (HTTP 200)"},
      {http_answer(403, R"({"error": "key-123456 is wrong"})"), "check BACKEND_API_KEY"},
      {http_answer(301, "", "Location: https://erp.example/new?key=key-123456\r\n"),
       "redirects to https://erp.example/new "},
      {http_answer(200, R"({"jsonrpc": "2.0", "result": {"tot)"), "is cut off"},
      {http_answer(200, std::string(300'000, '[')), "nested deeper"},
      {http_answer(200, "[]"), "instead of a JSON-RPC result"},
      {http_answer(200, R"({"id": 999, "result": {}})"), "'id' is not that of the request"},
      {http_answer(200, R"({"error": {"code": -32601}})"), "has no method 'products.search'"},
      {http_answer(200,
                   R"({"error": {"message": "Bad pass-\"word of bo@b.example\nTraceback: x"}})"),
       "(Bad [hidden] of b***@b.example)"},
      {{head + "Content-Length: 500\r\n\r\n{\"jsonrpc\"", Then::kClose}, "cut its reply off"},
      {{"SSH-2.0\r\n", Then::kClose}, "without an HTTP reply"},
      {{head + "Content-Length: 9000000000\r\n\r\n", Then::kStall}, "larger than 32 MB"},
      {{head + "\r\n", Then::kFlood}, "larger than 32 MB"},
  };
  for (const auto& [bad, expected] : cases) {
    std::atomic<int> calls = 0;
    const FakeServer server([&, &bad = bad](const Received& request) {
      return ++calls == 1 ? bad : no_products(request);
    });
    Bridge bridge(settings_for(server.url()));
    const std::string message = bridge.error_of("search_products");
    EXPECT_TRUE(has(message, expected));
    expect_one_safe_sentence(message);
    EXPECT_EQ(calls, 1) << message;
    EXPECT_EQ(bridge.call("search_products")["count"], 0);
    EXPECT_EQ(pluck(bridge.audit_lines(), "status"), Json({"error", "ok"}));
  }
}

TEST(Failures, RefusedCredentialsAreSentAgainOnlyIfTheyHaveWorked) {
  for (const int accepted : {0, 1}) {
    std::atomic<int> logins = 0;
    const FakeServer server([&](const Received& request) {
      if (!has(request.body, "products.search")) return http_answer(404, "");
      return ++logins <= accepted ? no_products(request) : http_answer(401, "key-123456 is wrong");
    });
    Bridge bridge(settings_for(server.url(), {{"BACKEND_KIND", "auto"}}));
    if (accepted == 1) bridge.call("search_products");
    for (int call = 0; call < 3; ++call) {
      expect_one_safe_sentence(bridge.error_of("search_products"));
    }
    EXPECT_TRUE(has(bridge.error_of("search_products"), "then restart"));
    EXPECT_EQ(logins, 1 + 2 * accepted);
  }
}

// These two zones are never on the same day.
TEST(Generic, OverdueIsByTheCompanysDay) {
  const std::string due = erp::company_day("Pacific/Pago_Pago").to_string();
  const FakeServer server([&](const Received& request) {
    return reply_to(request, "result",
                    {{"total", 1}, {"invoices", one_invoice({{"due_date", due}})}});
  });
  const auto is_overdue_in = [&](const char* zone) {
    Bridge bridge(settings_for(server.url(), {{"COMPANY_TIME_ZONE", zone}}));
    return bridge.call("list_invoices")["invoices"][0].contains("amount_overdue");
  };
  EXPECT_FALSE(is_overdue_in("Pacific/Pago_Pago"));
  EXPECT_TRUE(is_overdue_in("Pacific/Kiritimati"));
}

TEST(Failures, ADeadServerIsNamedAndTheBridgeRecoversWhenItStarts) {
  const DeadPort dead;
  Bridge bridge(settings_for(dead.url()));
  EXPECT_EQ(bridge.error_of("search_products"),
            "Cannot connect to the ERP at " + dead.url() +
                "; check that it is running and that BACKEND_URL is right.");
  const FakeServer server(no_products, dead.port());
  EXPECT_EQ(bridge.call("search_products")["count"], 0);
}

TEST(Failures, ASilentOrDribblingServerMeetsTheTimeout) {
  for (const Answer& slow :
       {Answer{"", Then::kStall}, Answer{"HTTP/1.1 200 OK\r\n\r\n", Then::kDribble},
        Answer{"HTTP/1.1 200 OK\r\nServer:", Then::kDribble}}) {
    const FakeServer server([&](const Received&) { return slow; });
    const std::string message = Bridge(settings_for(server.url(), {{"REQUEST_TIMEOUT", "0.3"}}))
                                    .error_of("search_products");
    EXPECT_TRUE(has(message, "did not answer within 0.3 s"));
    EXPECT_TRUE(has(message, "REQUEST_TIMEOUT"));
  }
}

TEST(Failures, ReadsAreRetriedOnTemporaryStatuses) {
  for (const int status : {429, 502, 503, 504}) {
    std::atomic<int> calls = 0;
    const FakeServer server([&](const Received& request) {
      return ++calls == 1 ? http_answer(status, "<html>") : no_products(request);
    });
    EXPECT_EQ(Bridge(settings_for(server.url())).call("search_products")["count"], 0);
    EXPECT_EQ(calls, 2);
  }
}

TEST(Failures, RetriesStayWithinTheTimeout) {
  const FakeServer down([](const Received&) { return http_answer(503, ""); });
  Bridge(settings_for(down.url(), {{"REQUEST_TIMEOUT", "1"}})).error_of("search_products");
  EXPECT_LE(down.requests().size(), 3);

  const FakeServer busy(
      [](const Received&) { return http_answer(429, "", "Retry-After: 3600\r\n"); });
  EXPECT_TRUE(has(Bridge(settings_for(busy.url())).error_of("search_products"), "HTTP 429"));
  EXPECT_EQ(busy.requests().size(), 1);
}

TEST(Failures, AKeptConnectionThatTheServerDropsIsReplaced) {
  std::atomic<int> calls = 0;
  const FakeServer server([&](const Received& request) {
    return ++calls == 2 ? Answer{"", Then::kClose} : no_products(request);
  });
  Bridge bridge(settings_for(server.url()));
  bridge.call("search_products");
  EXPECT_EQ(bridge.call("search_products")["count"], 0);
  EXPECT_EQ(server.connections(), 2);
}

TEST(Failures, ASlowCallBlocksNothingAndCanBeCancelled) {
  const FakeServer server([](const Received& request) {
    return has(request.body, "invoices.list") ? Answer{"", Then::kStall} : no_products(request);
  });
  Bridge bridge(settings_for(server.url(), {{"REQUEST_TIMEOUT", "3600"}}));
  const int slow = bridge.start("list_invoices");
  server.await_requests(1);
  EXPECT_EQ(bridge.call("search_products")["count"], 0);
  bridge.cancel(slow);
  EXPECT_EQ(bridge.process().finish().output, "");
  EXPECT_EQ(bridge.audit_lines().back()["reason"], "The call was cancelled.");
}

TEST(DemoErpCommand, SpeaksJsonRpcAndHasNoWriteMethod) {
  const DemoErp erp;
  const auto post = [&](const std::string& body) {
    return Json::parse(
        HttpClient({erp.url()})
            .send({"POST", "/", {{"Content-Type", "application/json"}}, body}, Deadline({}))
            .body);
  };
  EXPECT_EQ(post(R"({"jsonrpc":"2.0","id":"a","method":"products.search"})")["result"]["total"],
            37);
  EXPECT_EQ(post(R"({"jsonrpc":"2.0","id":1,"method":"partners.delete"})")["error"]["code"],
            -32601);
  EXPECT_EQ(
      post(R"({"jsonrpc":"2.0","id":1,"method":"partners.get","params":{}})")["error"]["code"],
      -32602);
  EXPECT_EQ(post("{")["error"]["code"], -32700);
  const Finished second = run({{"demo-erp", "--port", std::string(split(erp.url(), ':').back())}});
  EXPECT_TRUE(has(second.errors, "Cannot listen on"));
}

}  // namespace
}  // namespace erp_bridge::test
