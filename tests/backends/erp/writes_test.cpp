// The write tools on the demo, and through the generic dialect.

#include <algorithm>
#include <atomic>

#include "backends/erp/demo_backend.h"
#include "backends/erp/generic_server.h"
#include "backends/erp/json_rpc_backend.h"
#include "backends/erp/stale_mirror.h"
#include "tests/backends/erp/mirrored.h"
#include "tests/backends/erp/servers.h"
#include "tests/backends/erp/writing.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

Variables demo(Variables more = {}) {
  more["DEMO"] = "true";
  return writable(more);
}

int drafts(Bridge& bridge) { return bridge.call("list_invoices", {{"state", "draft"}})["total"]; }

class Writes : public testing::TestWithParam<bool> {
 protected:
  std::optional<DemoErp> server;
  Bridge bridge{GetParam() ? writable({{"BACKEND_URL", server.emplace().url()}}) : demo()};
};

INSTANTIATE_TEST_SUITE_P(, Writes, testing::Bool(),
                         [](const auto& each) { return each.param ? "demo_erp" : "demo"; });

TEST_P(Writes, AnInvoiceIsMadeOnceAndAsPreviewed) {
  const int before = drafts(bridge);
  Json arguments = invoice_for(
      3, R"([{"product_id":1,"quantity":10},{"product_id":24,"quantity":1,"unit_price":100}])");
  const Json offer = bridge.call("create_invoice", arguments);
  EXPECT_EQ(offer["preview"]["amount_untaxed"], 315);
  EXPECT_EQ(offer["preview"]["amount_tax"], 33.9);  // 6% on coffee, 21% on equipment
  EXPECT_EQ(drafts(bridge), before);

  arguments["confirmation"] = offer["confirmation"];
  arguments["lines"][0]["quantity"] = "10.0";
  const Json saved = bridge.call("create_invoice", arguments);
  for (const auto& [key, value] : offer["preview"].items()) EXPECT_EQ(saved[key], value) << key;
  EXPECT_EQ(bridge.call("list_invoices", {{"limit", 1}})["invoices"][0], saved);
  EXPECT_TRUE(has(bridge.error_of("create_invoice", arguments), "already been used"));
  EXPECT_EQ(drafts(bridge), before + 1);
  EXPECT_FALSE(has(Json(bridge.audit_lines()).dump(), offer["confirmation"].get<std::string>()));
}

TEST_P(Writes, APartnerChangesAndBothSidesOfThePreviewAreMasked) {
  const Json change = {{"partner_id", 3}, {"email", "new@herons.example"}, {"country", "nl"}};
  EXPECT_EQ(bridge.call("update_partner", change)["preview"]["changes"], Json::parse(R"([
    {"field":"email","from":"a***@brasserietroisherons.example","to":"n***@herons.example"},
    {"field":"country","from":"BE","to":"NL"}, {"field":"region","from":"Brussels"}])"));
  EXPECT_EQ(bridge.call("get_partner", {{"partner_id", 3}})["country"], "BE");
  const Json saved = bridge.call("update_partner", confirmed(bridge, "update_partner", change));
  EXPECT_EQ(saved["email"], "n***@herons.example");
  EXPECT_EQ(saved["city"], "Brussels");
  EXPECT_EQ(bridge.call("get_partner", {{"partner_id", 3}}), saved);
}

TEST_P(Writes, AConfirmationFitsOnlyItsOwnArgumentsAndAnUnchangedErp) {
  const Json arguments = confirmed(bridge, "create_invoice", invoice_for(3));
  Json other = arguments;
  other["lines"][0]["quantity"] = 200;
  EXPECT_TRUE(has(bridge.error_of("create_invoice", other), "for these arguments"));
  const Json move = {{"partner_id", 3}, {"country", "FR"}};
  other = move;
  other["confirmation"] = arguments["confirmation"];
  EXPECT_TRUE(has(bridge.error_of("update_partner", other), "for these arguments"));

  bridge.call("update_partner", confirmed(bridge, "update_partner", move));  // so no more tax
  EXPECT_TRUE(has(bridge.error_of("create_invoice", arguments), "changed since the preview"));
}

TEST_P(Writes, BadInputIsRefusedByName) {
  for (const auto& [arguments, said] : std::vector<std::pair<Json, std::string>>{
           {invoice_for(9999), "Partner 9999"},
           {invoice_for(3, "[]"), "lines"},
           {invoice_for(3, R"([{"product_id":999,"quantity":1}])"), "Product 999"},
           {invoice_for(3, R"([{"product_id":1,"quantity":0}])"), "quantity"},
           {invoice_for(3, R"([{"product_id":1,"quantity":1e12}])"), "quantity"},
           {invoice_for(3, R"([{"product_id":1,"quantity":1,"unit_price":-1}])"), "unit_price"}}) {
    EXPECT_TRUE(has(bridge.error_of("create_invoice", arguments), said));
  }
  const Json shown = bridge.call("get_partner", {{"partner_id", 3}});
  for (const char* field : {"email", "phone", "street", "postal_code"}) {
    EXPECT_TRUE(has(bridge.error_of("update_partner", {{"partner_id", 3}, {field, shown[field]}}),
                    "masked value"));
  }
  for (const auto& [field, retyped] :
       Variables{{"email", "a*@herons.example"}, {"phone", "*67"}, {"name", R"(M\*\*\*)"}}) {
    EXPECT_TRUE(has(bridge.error_of("update_partner", {{"partner_id", 3}, {field, retyped}}),
                    "masked value"));
  }
  bridge.call("update_partner", {{"partner_id", 3}, {"name", "A*B*C Trading"}});
  EXPECT_TRUE(has(bridge.error_of("update_partner", {{"partner_id", 3}}), "at least one"));
  for (const char* field : {"email", "phone", "country"}) {
    EXPECT_TRUE(
        has(bridge.error_of("update_partner", {{"partner_id", 3}, {field, "Belgium"}}), field));
  }
}

TEST(WriteSettings, SayWhichToolsAreOffered) {
  const auto offered = [](const Variables& settings) {
    const Json names = pluck(Bridge(settings).request("tools/list")["result"]["tools"], "name");
    return std::pair<int, int>(std::ranges::count(names, "create_invoice"),
                               std::ranges::count(names, "update_partner"));
  };
  EXPECT_EQ(offered(demo()), std::pair(1, 1));
  EXPECT_EQ(offered(demo({{"WRITE_TOOLS", "update_partner"}})), std::pair(0, 1));
  EXPECT_EQ(offered({{"DEMO", "true"}, {"WRITE_TOOLS", "update_partner"}}), std::pair(0, 0));
  EXPECT_TRUE(has(run({{"call"}, demo({{"WRITE_TOOLS", "post_invoice"}})}).errors, "WRITE_TOOLS"));
}

TEST(WriteSettings, WhatIsBlockedIsNeitherPreviewedNorChanged) {
  Bridge bridge(demo({{"PII_MASKING", "strict"}}));
  EXPECT_FALSE(has(bridge.call("create_invoice", invoice_for(3)).dump(), "Brasserie"));
  EXPECT_FALSE(
      has(bridge.call("update_partner", {{"partner_id", 3}, {"city", "Spa"}}).dump(), "Brasserie"));
  EXPECT_TRUE(has(bridge.error_of("update_partner", {{"partner_id", 3}, {"phone", "555 0100"}}),
                  "blocked"));
}

TEST(WriteProcesses, ShareConfirmationsAndTheDemoButNotAcrossCompanies) {
  const ScratchDir data;
  const Variables settings = demo({{"DATA_DIR", data.path()}});
  Bridge first(settings);
  const int before = drafts(first);
  Bridge(settings).call("create_invoice", confirmed(first, "create_invoice", invoice_for(3)));
  EXPECT_EQ(drafts(first), before + 1);

  const DemoErp server;
  Variables company = writable({{"DATA_DIR", data.path()}, {"BACKEND_URL", server.url()}});
  Bridge own(company);
  const Json arguments = confirmed(own, "create_invoice", invoice_for(3));
  company["BACKEND_COMPANY"] = "Another";
  EXPECT_TRUE(has(Bridge(company).error_of("create_invoice", arguments), "was not given"));
}

// The demo as a generic ERP, which answers a write as it is told.
class WriteFaults : public testing::Test {
 protected:
  erp::DemoBackend backend;
  std::atomic<int> writes = 0;
  std::function<Answer()> fault;
  FakeServer server{[this](const Received& request) {
    if (request.body.find("invoices.create") == std::string::npos) {
      return http_answer(200, erp::answer_generic_request(backend, request.body));
    }
    ++writes;
    return fault();
  }};
  Bridge bridge{writable(
      {{"BACKEND_URL", server.url()}, {"BACKEND_KIND", "generic"}, {"REQUEST_TIMEOUT", "3"}})};

  std::string failure_after(const Answer& answer) {
    fault = [answer] { return answer; };
    writes = 0;
    const Json arguments = confirmed(bridge, "create_invoice", invoice_for(3));
    EXPECT_EQ(writes, 0);
    const std::string said = bridge.error_of("create_invoice", arguments);
    EXPECT_TRUE(has(bridge.error_of("create_invoice", arguments), "already been used"));
    EXPECT_EQ(writes, 1);
    return said;
  }
};

TEST_F(WriteFaults, AnUnknownOutcomeIsNotRetriedAndSaysHowToCheck) {
  for (const Answer& answer : {http_answer(503, ""), http_answer(200, "{"),
                               Answer{"", Answer::Then::kClose}, Answer{"", Answer::Then::kStall},
                               http_answer(200, R"({"error":{"code":-32603,"message":"Oops"}})")}) {
    const std::string said = failure_after(answer);
    EXPECT_TRUE(has(said, "outcome is unknown"));
    EXPECT_TRUE(has(said, "list_invoices, partner_id 3"));
    EXPECT_FALSE(has(said, "try again"));
  }
}

TEST_F(WriteFaults, ACancellationAfterSendingIsRecordedAsUnknown) {
  fault = [] { return Answer{"", Answer::Then::kStall}; };
  const int id =
      bridge.start("create_invoice", confirmed(bridge, "create_invoice", invoice_for(3)));
  while (writes == 0) std::this_thread::yield();
  bridge.cancel(id);
  bridge.process().finish();
  EXPECT_TRUE(has(bridge.audit_lines().back()["reason"].get<std::string>(), "outcome is unknown"));
}

TEST_F(WriteFaults, AChangeThatCannotBeRecordedIsNotToBeRepeated) {
  const fs::path log = bridge.process().home() / ".local/share/erp-bridge/audit.jsonl";
  fault = [&] {
    fs::remove(log);
    fs::create_directory(log);
    return http_answer(200, erp::answer_generic_request(backend, server.requests().back().body));
  };
  const Json arguments = confirmed(bridge, "create_invoice", invoice_for(3));
  EXPECT_TRUE(has(bridge.error_of("create_invoice", arguments), "look before you repeat it"));
  fs::remove(log);
  EXPECT_TRUE(has(bridge.error_of("create_invoice", arguments), "already been used"));
  EXPECT_EQ(writes, 1);
}

TEST_F(WriteFaults, ARefusalSaysThatNothingChanged) {
  for (const Answer& answer :
       {http_answer(429, ""), http_answer(200, R"({"error":{"code":-32602,"message":"No"}})")}) {
    EXPECT_TRUE(has(failure_after(answer), "Nothing was changed"));
  }
}

TEST(WriteMethods, AreOnNoDialectsAllowlistUnlessPermitted) {
  const FakeServer server([](const Received&) { return http_answer(200, "{}"); });
  erp::JsonRpcBackend backend(
      {.url = Url::parse(server.url()), .kind = erp::BackendKind::kGeneric});
  EXPECT_THROW(backend.create_invoice({.values = "{}"}, Deadline({})), Refusal);
  EXPECT_THROW(backend.update_partner({3, "{}"}, Deadline({})), Refusal);
  EXPECT_EQ(server.connections(), 0);
}

TEST(WritesAndTheMirror, AStaleOneRefreshesHoweverYoungItIs) {
  const auto backend = std::make_shared<erp::DemoBackend>(Date::today, 50);
  const ScratchDir folder;
  erp::Mirror mirror(backend, {.folder = folder.path()});
  const Deadline deadline({120});
  const auto invoices = [&] {
    return select(mirror.ensure_fresh(deadline), "SELECT count(*) FROM erp_invoices");
  };
  EXPECT_EQ(invoices(), "50");
  backend->create_invoice(backend->plan_invoice({3, {{1, Decimal(2)}}}, deadline), deadline);
  EXPECT_EQ(invoices(), "50");
  erp::mark_stale(mirror);
  EXPECT_EQ(invoices(), "51");
}

}  // namespace
}  // namespace erp_bridge::test
