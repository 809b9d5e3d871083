// Holds the stand-in, and through it the dialect, to requests and replies recorded from real Odoo.

#include "backends/common/text.h"
#include "tests/backends/erp/odoo_stand_in.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

class OdooCaptures : public testing::TestWithParam<OdooFlavour> {
 protected:
  void SetUp() override {
    if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
  }

  // Files are named 017-invoices.json.
  Json capture(const std::string& name) const {
    for (const auto& file : fs::directory_iterator(folder)) {
      if (file.path().stem().string().substr(4) == name) return Json::parse(contents_of(file));
    }
    throw std::runtime_error("no capture " + name);
  }

  static Json payload_of(std::string_view body) {
    const Json json = Json::parse(body, nullptr, false);
    if (!json.is_object() || !json.contains("jsonrpc"))
      return json.is_discarded() ? "a page" : json;
    return json.contains("result") ? json["result"] : json["error"]["data"];
  }

  Json recorded(const std::string& name) const {
    return payload_of(capture(name)["response"]["body_text"].get<std::string>());
  }

  // The status and the payload.
  std::pair<int, Json> replay(const std::string& name) const {
    const Json sent = capture(name)["request"];
    Received request{sent["method"], sent["path"], {}, sent["body"].dump()};
    for (const auto& [key, value] : sent["headers"].items())
      request.headers[ascii_lower(key)] = value;
    const std::string bytes = odoo.answer(request).bytes;
    return {std::stoi(bytes.substr(9)), payload_of(bytes.substr(bytes.find("\r\n\r\n") + 4))};
  }

  // An error's name, an object's keys, or else the type; a yes or no stands for itself.
  static Json outline(const Json& payload) {
    if (payload.contains("debug")) return payload["name"];
    Json keys = Json::array();
    if (payload.is_object()) {
      for (const auto& member : payload.items()) keys.push_back(member.key());
    }
    return payload.is_boolean() ? payload : Json::array({payload.type_name(), keys});
  }

  void load(const std::string& model, const std::string& name) {
    odoo.tables.models[model].records = recorded(name);
  }

  fs::path folder = shared_path(fmt::format("erp/captures/odoo-{}.0-{}", GetParam().version,
                                            GetParam().json2 ? "json2" : "jsonrpc"));
  OdooStandIn odoo{GetParam()};
};

TEST_P(OdooCaptures, TheStandInAnswersLikeTheRealServer) {
  std::vector<std::string> names = {
      "context-get", "partner-mobile",  "err-dotted-field", "err-domain-field", "err-model",
      "err-method",  "bad-state-value", "filter-unstored",  "read-missing-id",  "currency-digits"};
  if (GetParam().json2) {
    names.insert(names.end(), {"no-key", "no-db-header", "wrong-db-header"});
  } else {
    names.insert(names.end(), {"version", "db-list", "authenticate", "authenticate-api-key",
                               "authenticate-wrong", "authenticate-unknown-db", "err-wrong-secret",
                               "with-password", "seed-design-on-jsonrpc", "seed-design-on-root",
                               "webclient-version-info"});
  }
  if (GetParam().version < 19) names.emplace_back("json2-absent");
  const auto expect_agreement = [&](const std::string& name) {
    const auto [status, payload] = replay(name);
    EXPECT_EQ(status, capture(name)["response"]["status"]) << name;
    EXPECT_EQ(outline(payload), outline(recorded(name))) << name;
  };
  for (const std::string& name : names) expect_agreement(name);
  odoo.forbidden_model = "account.move";
  expect_agreement("err-access");
}

TEST_P(OdooCaptures, TheStandInSearchesLikeTheRealServer) {
  odoo.tables.add("res.partner", {{"name", "Only In Second"}, {"company_id", {2, "Second"}}});
  for (const char* name : {"active", "active-test-off", "ilike-escaped", "ilike-unaccent",
                           "company-default", "company-first", "bad-state-value"}) {
    EXPECT_EQ(replay(name).second, recorded(name)) << name;
  }
  load("account.move", "invoices");
  EXPECT_EQ(replay("invoices").second, recorded("invoices"));
  EXPECT_EQ(replay("partner-eq").second, recorded("partner-eq"));
}

TEST_P(OdooCaptures, TheStandInHasOnlyRealFields) {
  for (const std::string model :
       {"account.move", "account.move.line", "res.partner", "product.product", "sale.order"}) {
    const Json real = recorded("fields-" + model);
    for (const auto& [name, field] : odoo.tables.models[model].fields) {
      ASSERT_TRUE(real.contains(name)) << model << " " << name;
      EXPECT_EQ(real[name]["type"], field.type) << name;
      EXPECT_EQ(real[name].value("relation", ""), field.relation) << name;
      EXPECT_EQ(real[name]["searchable"], field.searchable) << name;
    }
  }
}

TEST_P(OdooCaptures, RecordedInvoicesComeOutWithOdoosOwnFigures) {
  load("account.move", "invoices");
  const Json moves = recorded("invoices");
  odoo.tables.models["account.move.line"].records.clear();
  for (Json line : recorded("invoice-lines")) {
    line.update({{"move_id", {moves[0]["id"], ""}}, {"amount_residual_currency", 0.0}});
    odoo.tables.add("account.move.line", line);
  }
  Bridge bridge(odoo.settings());
  std::map<std::string, Json> by_reference;
  for (const char* kind : {"invoice", "credit_note", "bill", "bill_credit"}) {
    const Json page = bridge.call("list_invoices", {{"kind", kind}});
    for (const Json& invoice : page["invoices"]) by_reference[invoice["reference"]] = invoice;
  }
  ASSERT_EQ(by_reference.size(), moves.size());
  for (const Json& move : moves) {
    const Json& invoice = by_reference[move["ref"]];
    // Odoo's signed amount is positive where money comes in; ours, where something is invoiced.
    const double side = move["move_type"].get<std::string>().starts_with("out_") ? 1 : -1;
    EXPECT_DOUBLE_EQ(invoice["amount_total"],
                     side * move["amount_total_in_currency_signed"].get<double>());
    EXPECT_EQ(invoice["partner_id"], move["commercial_partner_id"][0]);
  }
  EXPECT_EQ(by_reference["X partial"]["amount_due"], 210.81);
  EXPECT_EQ(by_reference["X eur"]["amount_due"], 310.81);
  EXPECT_EQ(by_reference["X credit"]["amount_due"], -310.81);
  EXPECT_EQ(by_reference["X cancel"]["amount_due"], 0);
  EXPECT_EQ(by_reference["X reversed"]["state"], "paid");
  EXPECT_FALSE(by_reference["X draft"].contains("number"));
  EXPECT_EQ(pluck(by_reference["X open"]["lines"], "unit_price"), Json::array({100.1}));
}

TEST_P(OdooCaptures, AgeingOfRecordedLinesEqualsOdoosOwnSum) {
  std::vector<Json>& ledger = odoo.tables.models["account.move.line"].records;
  const auto is_instalment = [](const Json& line) {
    return line["display_type"] == "payment_term";
  };
  const Json open_instalment = *std::ranges::find_if(ledger, is_instalment);
  std::erase_if(ledger, is_instalment);
  for (const Json& line : recorded("open-receivable-lines")) {
    Json& added = ledger.emplace_back(open_instalment);
    added.update(line);
    added["id"] = 1000 + line["id"].get<int>();
  }
  const Json ageing = Bridge(odoo.settings()).call("receivables_aging");
  const Json sum = recorded("receivable-by-partner")[0]["amount_residual"];
  EXPECT_NEAR(ageing["total"], sum, 0.001);
  EXPECT_EQ(ageing["total"], ageing["partners"][0]["total"]);
}

INSTANTIATE_TEST_SUITE_P(Each, OdooCaptures, testing::ValuesIn(kOdooFlavours),
                         [](const auto& each) { return each.param.name(); });

}  // namespace
}  // namespace erp_bridge::test
