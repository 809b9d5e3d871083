// The stand-in reads; its answers to onchange are cut down from those of Odoo 16 and 19.

#include "tests/backends/erp/odoo_stand_in.h"
#include "tests/backends/erp/writing.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

class OdooWrites : public testing::TestWithParam<OdooFlavour> {
 protected:
  // The model and method that a request calls.
  static std::string name_of(const Received& request) {
    if (request.target.starts_with("/json/2/")) return request.target.substr(8);
    const Json args = Json::parse(request.body)["params"].value("args", Json::array());
    return args.size() < 6 ? "" : args[3].get<std::string>() + "/" + args[4].get<std::string>();
  }

  Answer answer(const Received& request) {
    const auto result = [](const Json& value) {
      return http_answer(200, (GetParam().json2 ? value : Json{{"result", value}}).dump());
    };
    const std::string name = name_of(request);
    if (name == "account.move.line/onchange") {
      return result(
          {{"value", {{"quantity", 2.0}, {"price_unit", 70.0}, {"price_subtotal", 140.0}}}});
    }
    if (name == "account.move/onchange") {
      const Json totals =
          GetParam().version < 18
              ? Json{{"amount_untaxed", 140.0}, {"amount_total", 161.0}}
              : Json{{"base_amount_currency", 140.0}, {"total_amount_currency", 161.0}};
      return result({{"value", {{"tax_totals", totals}}}});
    }
    if (name == "account.move/create") return result(Json::array({987'654}));
    return name == "res.partner/write" ? result(true) : odoo.answer(request);
  }

  // The arguments of each such request, in Odoo's order.
  Json sent(const std::string& name, const std::vector<std::string>& keys) const {
    Json all = Json::array();
    for (const Received& request : front.requests()) {
      if (name_of(request) != name) continue;
      const Json body = Json::parse(request.body);
      Json& arguments = all.emplace_back();
      for (const std::string& key : keys) {
        arguments.push_back(GetParam().json2 ? body.at(key)
                                             : body["params"]["args"][5].at(arguments.size()));
      }
    }
    return all;
  }

  Variables settings() const {
    Variables all = writable(odoo.settings());
    all["BACKEND_URL"] = front.url();
    return all;
  }

  OdooStandIn odoo{GetParam()};
  FakeServer front{[this](const Received& request) { return answer(request); }};
  Bridge bridge{settings()};
  int partner = bridge.call("list_invoices")["invoices"][0]["partner_id"];
};

INSTANTIATE_TEST_SUITE_P(, OdooWrites, testing::ValuesIn(kOdooFlavours),
                         [](const auto& each) { return each.param.name(); });

TEST_P(OdooWrites, OneCreateCarriesThePreviewedPriceAndIsNotUndoneByAFailedRead) {
  Json arguments = invoice_for(partner);
  arguments["lines"][0]["product_id"] = bridge.call("search_products")["products"][0]["id"];
  const Json offer = bridge.call("create_invoice", arguments);
  EXPECT_EQ(offer["preview"]["amount_tax"], 21);
  EXPECT_EQ(sent("account.move/create", {"vals_list"}).size(), 0);

  arguments["confirmation"] = offer["confirmation"];
  EXPECT_TRUE(has(bridge.error_of("create_invoice", arguments),
                  "has saved invoice 987654, so do not repeat"));
  const Json creates = sent("account.move/create", {"vals_list"});
  ASSERT_EQ(creates.size(), 1);
  EXPECT_EQ(creates[0][0][0]["move_type"], "out_invoice");
  EXPECT_EQ(creates[0][0][0]["invoice_line_ids"][0][2]["price_unit"], 70);
}

TEST_P(OdooWrites, ANewStreetReplacesBothLines) {
  const Json change = {{"partner_id", partner}, {"street", "2 Ring"}};
  bridge.call("update_partner", confirmed(bridge, "update_partner", change));
  EXPECT_EQ(sent("res.partner/write", {"ids", "vals"}).dump(),
            fmt::format(R"([[[{}],{{"street":"2 Ring","street2":false}}]])", partner));
}

}  // namespace
}  // namespace erp_bridge::test
