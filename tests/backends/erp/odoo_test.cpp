#include "tests/backends/erp/invoices.h"
#include "tests/backends/erp/odoo_stand_in.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

class Odoo : public testing::TestWithParam<OdooFlavour> {
 protected:
  Variables with(Variables changes) const {
    changes.merge(odoo.settings());
    return changes;
  }
  size_t requests() const { return odoo.server().requests().size(); }

  OdooStandIn odoo{GetParam()};
  Bridge bridge{odoo.settings()};
};

TEST_P(Odoo, CreditsAreNegativeDownToTheirLines) {
  const Json credit = invoice_with(bridge, "credit");
  EXPECT_EQ(only(credit, {"kind", "amount_untaxed", "amount_tax", "amount_total", "amount_due"}),
            Json({"credit_note", -270.27, -40.54, -310.81, -310.81}));
  EXPECT_EQ(credit["lines"], R"([{"product_id": 1, "description": "[W_1] Widget", "quantity": -3,
      "unit_price": 100.1, "discount_percent": 10, "amount": -270.27}])"_json);
  EXPECT_EQ(invoice_with(bridge, "bill", {{"kind", "bill"}})["amount_total"], 310.81);
  EXPECT_EQ(invoice_with(bridge, "bill credit", {{"kind", "bill_credit"}})["amount_due"], -310.81);
}

TEST_P(Odoo, StateAndAmountDueFollowTheLedger) {
  const auto standing = [&](const char* reference) {
    return only(invoice_with(bridge, reference), {"state", "amount_due", "credited_in_full"});
  };
  EXPECT_EQ(standing("partial"), Json({"posted", 210.81, nullptr}));
  EXPECT_EQ(standing("paid"), Json({"paid", 0, nullptr}));
  EXPECT_EQ(standing("in payment"), Json({"paid", 0, nullptr}));
  EXPECT_EQ(standing("reversed"), Json({"paid", 0, true}));
  EXPECT_EQ(standing("draft"), Json({"draft", 0, nullptr}));
  EXPECT_EQ(standing("cancelled"), Json({"cancelled", 0, nullptr}));
}

TEST_P(Odoo, OverdueLooksAtEachInstalment) {
  const Json overdue = all_invoices(bridge, {{"overdue", true}});
  EXPECT_EQ(pluck(overdue, "reference"), Json({"first instalment late", "partial", "overdue"}));
  EXPECT_EQ(pluck(overdue, "amount_overdue"), Json({100.81, 210.81, 310.81}));
  EXPECT_EQ(invoice_with(bridge, "bill", {{"kind", "bill"}, {"overdue", true}})["amount_overdue"],
            10.81);
}

TEST_P(Odoo, AmountsTakeTheServersDigitsForTheirCurrency) {
  bridge.start("list_invoices", {{"partner_id", 3}});
  EXPECT_TRUE(has(bridge.process().read_line().value(), R"("amount_total":127,)"));
  EXPECT_EQ(only(invoice_with(bridge, "yen"), {"currency", "amount_total"}), Json({"JPY", 16500}));
}

TEST_P(Odoo, AnInvoiceToAContactBelongsToItsCompany) {
  const Json of_company = all_invoices(bridge, {{"partner_id", 1}});
  EXPECT_EQ(of_company.size(), 13);
  EXPECT_EQ(only(of_company[0], {"partner_id", "partner_name"}),
            Json({1, "Müller & Söhne 100% GmbH"}));
  EXPECT_FALSE(has(of_company.dump(), "Eva"));
  EXPECT_EQ(all_invoices(bridge, {{"partner_id", 2}}), of_company);
}

TEST_P(Odoo, NamesOfContactsAndStaffAreMasked) {
  const auto partner = [&](int id) { return bridge.call("get_partner", {{"partner_id", id}}); };
  EXPECT_EQ(only(partner(2), {"name", "parent_id"}), Json({"E***", 1}));
  EXPECT_EQ(partner(4)["name"], "S***");
  EXPECT_EQ(partner(5)["name"], "Pat Private");
  EXPECT_EQ(partner(2).value("phone", "none"), GetParam().version < 19 ? "***99" : "none");
}

TEST_P(Odoo, FalseIsAnEmptyValue) {
  EXPECT_EQ(bridge.call("get_partner", {{"partner_id", 3}}),
            R"({"id": 3, "name": "Closed Down", "is_person": false, "active": false})"_json);
  EXPECT_EQ(only(invoice_with(bridge, "draft"), {"number", "date"}), Json({nullptr, nullptr}));
  EXPECT_FALSE(
      bridge.call("search_products", {{"query", "cotton"}})["products"][0].contains("sku"));
}

TEST_P(Odoo, ReadsOneCompanyOnly) {
  EXPECT_FALSE(has(references(bridge, Json::object()).dump(), "second company"));
  for (const char* company : {"2", "second avenue"}) {
    Bridge other(with({{"BACKEND_COMPANY", company}}));
    EXPECT_EQ(references(other, Json::object()), Json::array({"second company"}));
  }
  EXPECT_TRUE(has(Bridge(with({{"BACKEND_COMPANY", "Not Ours"}})).error_of("list_invoices"),
                  "choose from Main Street (id 1), Second Avenue (id 2)."));
}

TEST_P(Odoo, SearchTextIsLiteralAndArchivedProductsStayOut) {
  const auto names = [&](const Json& filter) {
    return pluck(bridge.call("search_products", filter)["products"], "name");
  };
  EXPECT_EQ(names({{"query", "%"}}), Json::array({"100% cotton"}));
  EXPECT_EQ(names({{"query", "w_1"}}), Json::array({"Widget"}));
  EXPECT_EQ(names({{"query", "widget"}}), Json::array({"Widget"}));
  EXPECT_EQ(names({{"category", "textiles"}}), Json::array({"100% cotton"}));
  EXPECT_EQ(pluck(bridge.call("search_products")["products"], "price"), Json({30, 0.0475, 100.1}));
}

TEST_P(Odoo, SearchesInTheUsersLanguage) {
  odoo.language = "fr_FR";
  EXPECT_EQ(bridge.call("search_products", {{"query", "bidule"}})["products"][0]["name"], "Bidule");
}

TEST_P(Odoo, RoundTripsDoNotGrowWithThePage) {
  bridge.call("list_invoices");
  for (const int limit : {1, 10}) {
    const size_t before = requests();
    bridge.call("list_invoices", {{"limit", limit}});
    EXPECT_EQ(requests() - before, 3);
  }
  EXPECT_EQ(odoo.server().connections(), 1);
  EXPECT_EQ(odoo.server().requests().back().target.starts_with("/json/2/"), GetParam().json2);
}

TEST_P(Odoo, AFailedLoginIsNeverRetried) {
  Bridge wrong(
      with({{GetParam().json2 ? "BACKEND_API_KEY" : "BACKEND_PASSWORD", "not-the-secret"}}));
  for (int i = 0; i < 5; ++i) wrong.start("list_invoices");
  for (int i = 0; i < 5; ++i)
    EXPECT_TRUE(has(wrong.next_message().dump(), "Odoo refused the login"));
  EXPECT_FALSE(has(wrong.error_of("search_products"), "not-the-secret"));
  EXPECT_EQ(std::ranges::count_if(odoo.server().requests(),
                                  [](const Received& request) {
                                    return has(request.body + request.header("authorization"),
                                               "not-the-secret");
                                  }),
            1);
}

TEST_P(Odoo, ARevokedSecretIsTriedOnceMoreAndThenLeftAlone) {
  bridge.call("search_products");
  odoo.credentials_revoked = true;
  EXPECT_TRUE(has(bridge.error_of("search_products"), "Odoo refused the login"));
  const size_t before = requests();
  bridge.error_of("search_products");
  EXPECT_EQ(requests(), before);
}

TEST_P(Odoo, DetectionSendsNoCredentials) {
  bridge.call("search_products");
  const Received first = odoo.server().requests().front();
  EXPECT_EQ(Json::parse(first.body)["params"], Json::object());
  EXPECT_EQ(first.header("authorization"), "");
}

TEST_P(Odoo, TakesTheAddressAsABrowserShowsIt) {
  odoo.databases = {"other", "live"};
  for (const char* path :
       {"/web?db=live#action=1", "/odoo/invoices/?db=live", "/jsonrpc?db=live"}) {
    EXPECT_EQ(Bridge(with({{"BACKEND_URL", odoo.server().url() + path}}))
                  .call("search_products")["total"],
              3);
  }
  EXPECT_TRUE(has(bridge.error_of("search_products"), "BACKEND_DATABASE"));
  EXPECT_TRUE(has(Bridge(with({{"BACKEND_DATABASE", "nope"}})).error_of("search_products"),
                  "BACKEND_DATABASE"));
}

TEST_P(Odoo, MissingRightsAreExplainedInOurOwnWords) {
  odoo.forbidden_model = "account.move";
  EXPECT_EQ(bridge.error_of("list_invoices"),
            "Odoo denies this login access to account.move; give it read rights there, such as the "
            "group \"Show Accounting Features - Readonly\".");
  EXPECT_EQ(bridge.call("search_products")["total"], 3);
}

TEST_P(Odoo, AMissingAmountIsAnErrorAndNotAZero) {
  odoo.tables.models["account.move"].fields.erase("amount_tax");
  EXPECT_TRUE(has(bridge.error_of("list_invoices"), "'amount_tax' is missing"));
}

INSTANTIATE_TEST_SUITE_P(Each, Odoo, testing::ValuesIn(kOdooFlavours),
                         [](const auto& each) { return each.param.name(); });

TEST(OdooVersions, AnApiKeyWorksThroughJsonRpcBefore19) {
  const OdooStandIn odoo({18});
  Variables settings = {{"BACKEND_URL", odoo.server().url()},
                        {"BACKEND_API_KEY", OdooStandIn::kApiKey}};
  EXPECT_TRUE(has(Bridge(settings).error_of("search_products"), "set BACKEND_USERNAME"));
  settings["BACKEND_USERNAME"] = "admin";
  EXPECT_EQ(Bridge(settings).call("search_products")["total"], 3);
}

TEST(OdooVersions, OnlineNamesItsVersionInText) {
  const OdooStandIn odoo({19, true});
  const FakeServer online([&](const Received& request) {
    if (!request.target.ends_with("version_info")) return odoo.answer(request);
    return http_answer(200, R"({"result": {"server_version_info": ["saas~19", 1, 0]}})");
  });
  Bridge bridge({{"BACKEND_URL", online.url()}, {"BACKEND_API_KEY", OdooStandIn::kApiKey}});
  EXPECT_EQ(bridge.call("search_products")["total"], 3);
}

TEST(OdooVersions, OneBefore16IsRefused) {
  const OdooStandIn odoo({15});
  EXPECT_TRUE(has(Bridge(odoo.settings()).error_of("list_invoices"), "needs Odoo 16 or later"));
}

TEST(OdooVersions, AMaintenancePageDoesNotFixTheWrongDialect) {
  const OdooStandIn odoo({17});
  std::atomic<bool> closed = true;
  const FakeServer proxy([&](const Received& request) {
    return closed ? http_answer(200, "<html>Back soon</html>") : odoo.answer(request);
  });
  Variables settings = odoo.settings();
  settings["BACKEND_URL"] = proxy.url();
  Bridge bridge(settings);
  EXPECT_TRUE(has(bridge.error_of("search_products"), "an HTML page"));
  closed = false;
  EXPECT_EQ(bridge.call("search_products")["total"], 3);
}

}  // namespace
}  // namespace erp_bridge::test
