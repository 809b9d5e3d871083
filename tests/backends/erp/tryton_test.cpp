// Against a real Tryton, with the data of tests/services/tryton/seed.py.

#include <sqlite3.h>

#include <atomic>

#include "backends/common/date.h"
#include "backends/common/http_client.h"
#include "backends/common/sqlite.h"
#include "tests/backends/erp/invoices.h"
#include "tests/backends/erp/servers.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

class Tryton : public testing::Test {
 protected:
  void SetUp() override {
    if (tryton_url().empty()) GTEST_SKIP() << kNoTryton;
  }

  static HttpResponse post(const std::string& target, const std::string& body,
                           const std::string& authorization) {
    HttpHeaders headers = {{"Content-Type", "application/json"}};
    if (!authorization.empty()) headers.emplace_back("Authorization", authorization);
    return HttpClient({tryton_url()}).send({"POST", target, headers, body}, Deadline({60}));
  }

  static Answer forward(const Received& request) {
    const HttpResponse response =
        post(request.target, request.body, request.header("authorization"));
    return http_answer(response.status, response.body);
  }

  // As the bridge's own session.
  void send(const std::string& method, const Json& params) const {
    const HttpResponse response =
        post("/erp/", Json{{"id", 1}, {"method", method}, {"params", params}}.dump(),
             proxy.requests().back().header("authorization"));
    ASSERT_TRUE(has(response.body, "result"));
  }

  size_t sent(std::string_view part) const {
    return std::ranges::count_if(proxy.requests(),
                                 [&](const Received& request) { return has(request.body, part); });
  }

  static Bridge overseas(const std::string& login) {
    Variables settings = tryton_login(login);
    settings["BACKEND_COMPANY"] = "Example Overseas";
    return Bridge(settings);
  }

  FakeServer proxy{forward};
  Bridge bridge{tryton_login("bridge", proxy.url())};
};

TEST_F(Tryton, AnInvoiceHasTheBooksFigures) {
  const Json invoice = invoice_with(bridge, "overdue 100 days");
  EXPECT_EQ(
      only(invoice, {"partner_name", "currency", "amount_untaxed", "amount_tax", "amount_total"}),
      Json({"Müller & Söhne GmbH", "EUR", 297.50, 62.48, 359.98}));
  EXPECT_EQ(*Date::parse(invoice["due_date"].get<std::string>()) -
                *Date::parse(invoice["date"].get<std::string>()),
            30);
  EXPECT_EQ(invoice["lines"], R"([
      {"product_id": 1, "description": "Office Desk", "quantity": 1, "unit_price": 250, "amount": 250},
      {"product_id": 2, "description": "Screw M4", "quantity": 1000, "unit_price": 0.0475, "amount": 47.5}
  ])"_json);
}

TEST_F(Tryton, WhatIsDueMatchesTheLedger) {
  std::map<std::string, int64_t> due;
  for (const Json& invoice : all_invoices(bridge))
    due[invoice["currency"]] += cents(invoice["amount_due"]);
  // 1018.73 EUR + 1452 USD at 1.25 + 48400 JPY at 160 is the ledger's 2482.83 EUR.
  EXPECT_EQ(due,
            (std::map<std::string, int64_t>{{"EUR", 101873}, {"JPY", 4840000}, {"USD", 145200}}));
  EXPECT_EQ(invoice_with(bridge, "partly paid")["amount_due"], 689);
  EXPECT_EQ(only(invoice_with(bridge, "open credit note"), {"kind", "amount_due"}),
            Json({"credit_note", -302.5}));
  EXPECT_EQ(references(bridge, {{"state", "draft"}}), Json({"validated", "draft"}));
}

TEST_F(Tryton, ASaleCreditedInFullNetsToZero) {
  const Json settled =
      all_invoices(bridge, {{"state", "paid"}, {"date_from", (Date::today() - 30).to_string()}});
  EXPECT_EQ(pluck(settled, "amount_total"), Json({-108.9, 108.9}));
  EXPECT_EQ(settled[1]["credited_in_full"], true);
  EXPECT_EQ(references(bridge, {{"state", "cancelled"}}), Json::array({"cancelled draft"}));
}

TEST_F(Tryton, OverdueLooksAtEachInstalment) {
  EXPECT_EQ(only(invoice_with(bridge, "two instalments", {{"overdue", true}}),
                 {"amount_due", "amount_overdue"}),
            Json({272.25, 136.12}));
  Bridge other = overseas("group");
  const Json overdue = other.call("list_invoices", {{"overdue", true}});
  EXPECT_EQ(overdue["total"], 1);
  EXPECT_EQ(only(overdue["invoices"][0], {"reference", "amount_due", "amount_overdue"}),
            Json({"first instalment short", 900, 400}));
  EXPECT_EQ(invoice_with(other, "bill in halves",
                         {{"kind", "bill"}, {"overdue", true}})["amount_overdue"],
            150);
}

TEST_F(Tryton, KindsFollowTheSign) {
  Bridge other = overseas("group");
  EXPECT_EQ(invoice_with(other, "bill credit", {{"kind", "bill_credit"}})["amount_due"], -40);
  EXPECT_EQ(references(other, {{"kind", "bill"}, {"state", "cancelled"}}),
            Json::array({"cancelled bill"}));
  EXPECT_EQ(references(other, {{"kind", "invoice"}, {"state", "draft"}}),
            Json::array({"no lines"}));
}

TEST_F(Tryton, ReadsOneCompanyOnly) {
  Bridge sees_all(tryton_login("group"));
  EXPECT_EQ(all_invoices(sees_all), all_invoices(bridge));
  EXPECT_TRUE(
      has(overseas("bridge").error_of("list_invoices"), "choose from Example Trading (id 1)."));
}

TEST_F(Tryton, ACompanyThatTrytonHidesIsAnErrorAndNotAnEmptyList) {
  EXPECT_TRUE(has(overseas("switcher").error_of("list_invoices"), "set the company filter to All"));

  Bridge switcher(tryton_login("switcher", proxy.url()));
  EXPECT_EQ(switcher.call("list_invoices")["total"], 12);
  send("model.res.user.set_preferences", {{{"company", 2}}, Json::object()});
  EXPECT_TRUE(has(switcher.error_of("list_invoices"), "hides the invoices of Example Trading"));
  send("model.res.user.set_preferences", {{{"company", 1}}, Json::object()});
}

TEST_F(Tryton, LoggingInStoresNoAvatar) {
  overseas("group").call("list_invoices");
  sqlite::Database database(variable("TEST_TRYTON_FILE"), SQLITE_OPEN_READONLY);
  sqlite3_busy_timeout(database.handle(), 60'000);
  EXPECT_EQ(database.integer_of("SELECT count(*) FROM ir_avatar_cache"), 0);
}

TEST_F(Tryton, PricesAreTheCompanys) {
  EXPECT_EQ(
      bridge.call("search_products", {{"query", "scr_m"}})["products"],
      R"([{"id": 2, "sku": "SCR_M4", "name": "Screw M4", "category": "General", "price": 0.0475,
                 "currency": "EUR", "unit": "Unit"}])"_json);
}

TEST_F(Tryton, PartnersMayBeEmptyArchivedOrStaff) {
  const auto partner = [&](int id) { return bridge.call("get_partner", {{"partner_id", id}}); };
  EXPECT_EQ(only(partner(6), {"name", "city", "email", "phone"}),
            Json({"山田商事", "東京", nullptr, nullptr}));
  EXPECT_EQ(only(partner(8), {"name", "active"}), Json({"Closed Down Ltd", false}));
  EXPECT_EQ(only(partner(9), {"name", "is_person"}), Json({"S***", true}));
}

TEST_F(Tryton, LogsInOnceAndRoundTripsDoNotGrowWithThePage) {
  for (int i = 0; i < 4; ++i) bridge.start("search_products");
  for (int i = 0; i < 4; ++i) EXPECT_EQ(bridge.next_message()["result"]["isError"], false);
  for (const int limit : {1, 10}) {
    const size_t before = proxy.requests().size();
    bridge.call("list_invoices", {{"limit", limit}});
    EXPECT_EQ(proxy.requests().size() - before, 2);
  }
  EXPECT_EQ(sent(kTrytonPassword), 1);
}

TEST_F(Tryton, AnEndedSessionIsRenewed) {
  bridge.call("search_products");
  send("common.db.logout", Json::array());
  EXPECT_EQ(bridge.call("search_products")["total"], 3);
  EXPECT_EQ(sent("common.db.login"), 2);
}

TEST_F(Tryton, ASessionThatNeverWorksIsRenewedOnlyOnce) {
  std::atomic<int> logins = 0;
  const FakeServer forgetful([&](const Received& request) {
    if (has(request.body, "common.db.login")) ++logins;
    return has(request.body, "product.product") ? http_answer(401, "") : forward(request);
  });
  EXPECT_TRUE(has(Bridge(tryton_login("bridge", forgetful.url())).error_of("search_products"),
                  "refuses its calls"));
  EXPECT_EQ(logins, 2);
}

TEST_F(Tryton, AFailedLoginIsNeverRetried) {
  Variables settings = tryton_login("mistyped", proxy.url());
  settings["BACKEND_PASSWORD"] = "not-the-password";
  Bridge wrong(settings);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(wrong.error_of("list_invoices"),
              "Tryton refused the login 'mistyped'; correct BACKEND_USERNAME and BACKEND_PASSWORD, "
              "then restart erp-bridge.");
  }
  EXPECT_EQ(sent("not-the-password"), 1);
}

TEST_F(Tryton, ALockedLoginIsLeftAlone) {
  std::atomic<int> logins = 0;
  const FakeServer locked([&](const Received& request) {
    if (!has(request.body, "common.db.login")) return forward(request);
    ++logins;
    return http_answer(429, "<!doctype html>");
  });
  Bridge waiting(tryton_login("bridge", locked.url()));
  for (int i = 0; i < 2; ++i)
    EXPECT_TRUE(has(waiting.error_of("list_invoices"), "wait five minutes"));
  EXPECT_EQ(logins, 1);
}

TEST(TrytonLogin, OneThatIsNotAnsweredIsNotSentAgainAtOnce) {
  std::atomic<int> logins = 0;
  const FakeServer slow([&](const Received& request) {
    if (!has(request.body, "common.db.login")) return http_answer(200, R"({"result": "6.0.29"})");
    ++logins;
    return Answer{"", Answer::Then::kStall};
  });
  Variables settings = tryton_login("bridge", slow.url() + "/erp");
  settings["REQUEST_TIMEOUT"] = "1.5";
  Bridge waiting(settings);
  for (int i = 0; i < 2; ++i)
    EXPECT_TRUE(has(waiting.error_of("list_invoices"), "check BACKEND_PASSWORD"));
  EXPECT_EQ(logins, 1);
}

TEST_F(Tryton, TakesTheAddressInEveryForm) {
  for (const char* path :
       {"/erp", "/erp/", "/#erp", "/#erp/model/party.party", "/erp/rpc/", "/index.html#erp"}) {
    EXPECT_EQ(Bridge(tryton_login("bridge", tryton_url() + path)).call("search_products")["total"],
              3)
        << path;
  }
  EXPECT_EQ(Bridge(tryton_login("bridge", tryton_url() + "/nope/")).error_of("search_products"),
            "Tryton cannot open the database 'nope'; check BACKEND_DATABASE and BACKEND_URL.");
}

TEST_F(Tryton, FollowsAServerThatWantsTheRpcSuffix) {
  const FakeServer later([&](Received request) {
    if (!request.target.ends_with("/rpc/")) return http_answer(405, "<!doctype html>");
    request.target.resize(request.target.size() - 4);
    return forward(request);
  });
  EXPECT_EQ(Bridge(tryton_login("bridge", later.url())).call("search_products")["total"], 3);
}

TEST_F(Tryton, MissingRightsAreExplained) {
  EXPECT_TRUE(has(Bridge(tryton_login("nogroups")).error_of("list_invoices"),
                  "give the login 'nogroups' read access"));
}

}  // namespace
}  // namespace erp_bridge::test
