#include "tests/backends/erp/mirrored.h"
#include "tests/backends/erp/odoo_stand_in.h"

namespace erp_bridge::test {
namespace {

class MirrorOfOdoo : public testing::TestWithParam<OdooFlavour> {
 protected:
  void SetUp() override {
    // The seed is years older than this, so a refresh does not read it again.
    odoo.tables.add("res.partner", {{"name", "Newest"}, {"write_date", "2024-05-01 12:00:00"}});
  }

  erp::Connection connection() const {
    erp::Connection to{Url::parse(odoo.server().url())};
    to.username = "admin";
    (GetParam().json2 ? to.api_key : to.password) = Secret(OdooStandIn::kApiKey);
    return to;
  }

  std::vector<Json>& records(const std::string& model) { return odoo.tables.models[model].records; }

  void add_order(const Json& more = Json::object()) {
    Json order = R"({"name": "S1", "state": "sale", "partner_id": [2, "Eva"], "company_id": [1, ""],
        "date_order": "2024-03-31 22:30:00", "currency_id": [2, "JPY"], "currency_rate": 150.0,
        "amount_untaxed": 300.0, "amount_tax": 30.0, "amount_total": 330.0})"_json;
    order.update(more);
    const Json link = odoo.tables.add("sale.order", order);
    odoo.tables.add("sale.order.line", {{"order_id", link}, {"display_type", "line_section"}});
    for (int line = 0; line < 3; ++line) {
      odoo.tables.add("sale.order.line", {{"order_id", link},
                                          {"product_uom_qty", 1.0},
                                          {"price_unit", 100.0},
                                          {"price_subtotal", 100.0}});
    }
  }

  OdooStandIn odoo{GetParam()};
  Mirrored copy{connection()};
};

TEST_P(MirrorOfOdoo, HasTheBooksFigures) {
  copy.fresh();
  // Eight invoices and two credit notes of 270.27, and the yen and forint ones.
  EXPECT_EQ(copy.select("SELECT sum(company_amount_untaxed) FROM erp_invoices"), "1722.62");
  EXPECT_EQ(copy.select("SELECT sum(company_amount) FROM erp_invoice_lines"), "1722.62");
  EXPECT_EQ(copy.select("SELECT sum(company_amount), count(*) FROM erp_receivables"), "1153.7|9");
  EXPECT_EQ(copy.select("SELECT count(*) FROM erp_products WHERE NOT active"), "1");
}

TEST_P(MirrorOfOdoo, OrdersAreInTheCompanysDaysAndCurrency) {
  add_order();
  copy.fresh();
  EXPECT_EQ(copy.select("SELECT date, partner_id, company_amount_untaxed FROM erp_orders"),
            "2024-04-01|1|2.0");
  EXPECT_EQ(copy.select("SELECT company_amount FROM erp_order_lines ORDER BY position"),
            "0.67; 0.67; 0.66");
  EXPECT_EQ(
      select(Mirrored(connection(), "America/New_York").fresh(), "SELECT date FROM erp_orders"),
      "2024-03-31");
  EXPECT_TRUE(
      has(message_of([&] { Mirrored(connection(), "Mars/Base").fresh(); }), "COMPANY_TIME_ZONE"));
}

TEST_P(MirrorOfOdoo, DeliveriesComeWithTheInventoryApp) {
  EXPECT_TRUE(has(message_of([&] { copy.fresh().require_deliveries(); }), "Inventory"));
  odoo.tables.models["sale.order"].fields["delivery_status"] = {"selection"};
  add_order({{"delivery_status", "partial"}, {"commitment_date", "2024-04-09 08:00:00"}});
  const Mirrored restarted(connection());
  const erp::Snapshot snapshot =
      erp::Mirror(restarted.backend, copy.options).ensure_fresh(Deadline({}));
  EXPECT_NO_THROW(snapshot.require_deliveries());
  EXPECT_EQ(select(snapshot, "SELECT delivery, promised_date FROM erp_orders"),
            "partial|2024-04-09");
}

TEST_P(MirrorOfOdoo, SaysWhatTheLoginCannotRead) {
  add_order();
  odoo.forbidden_model = "sale.order";
  EXPECT_TRUE(has(message_of([&] { copy.fresh().require(erp::Collection::kOrders); }), "denies"));
  odoo.forbidden_model = "";
  EXPECT_EQ(select(copy.fresh(), "SELECT count(*) FROM erp_orders"), "1");
  odoo.tables.models.erase("sale.order");
  EXPECT_TRUE(
      has(message_of([&] { copy.fresh().require(erp::Collection::kOrders); }), "Sales app"));
  EXPECT_NO_THROW(copy.fresh().require(erp::Collection::kInvoices));
}

TEST_P(MirrorOfOdoo, ARefreshCatchesWhatLeavesNoStampOrAnOldOne) {
  copy.fresh();
  EXPECT_EQ(copy.mirror.sync(false, {}), 1);

  // A payment that stamps neither the invoice nor its line.
  records("account.move")[0]["amount_residual"] = 0.0;
  Json& instalment = records("account.move.line")[3];
  instalment["amount_residual"] = 0.0;
  odoo.tables.add("account.partial.reconcile", {{"debit_move_id", {instalment["id"], ""}},
                                                {"credit_move_id", {999, ""}},
                                                {"max_date", "2024-04-30"}});
  // A deletion, a commit that came late, and a second write within one second.
  std::erase_if(records("account.move"), [](const Json& move) { return move["ref"] == "draft"; });
  records("res.partner")[0].update({{"name", "Renamed"}, {"write_date", "2024-05-01 11:40:00"}});
  records("res.partner").back()["name"] = "Same second";
  add_order();

  EXPECT_LT(copy.expect_refresh_to_equal_a_full_sync(), 20);
  EXPECT_EQ(copy.select("SELECT state, paid_date, partner_name FROM erp_invoices WHERE id = 1"),
            "paid|2024-04-30|Renamed");
}

INSTANTIATE_TEST_SUITE_P(Each, MirrorOfOdoo, testing::ValuesIn(kOdooFlavours),
                         [](const auto& each) { return each.param.name(); });

}  // namespace
}  // namespace erp_bridge::test
