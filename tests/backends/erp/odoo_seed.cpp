#include "backends/erp/time_zone.h"
#include "tests/backends/erp/odoo_tables.h"

namespace erp_bridge::test {
namespace {

struct Instalment {
  int days_from_today = 0;
  double open = 0;
};

struct Move {
  std::string ref;
  std::vector<Instalment> instalments;
  std::string type = "out_invoice";
  std::string state = "posted";
  std::string payment_state = "not_paid";
  int days_ago = 40;
  Json currency = {1, "USD"};
  Json company = {1, "Main Street"};
  Json buyer = {1, "Müller & Söhne 100% GmbH"};
  Json addressee = {2, "Müller & Söhne 100% GmbH, Eva"};
  double net = 270.27;
  double tax = 40.54;
  double rate = 1;  // of one dollar
};

// In the time zone of the stand-in's login.
std::string day(int from_today) {
  return (erp::company_day("Europe/Brussels") + from_today).to_string();
}

void add(OdooTables& tables, int version, const Move& move) {
  double residual = 0;
  for (const Instalment& instalment : move.instalments) residual += instalment.open;
  const double sign = move.type == "out_refund" || move.type == "in_invoice" ? -1 : 1;
  const auto booked = [&](double amount) { return sign * amount / move.rate; };
  const bool is_draft = move.state == "draft";
  const Json no_number = version >= 19 ? Json(false) : Json("/");
  const Json link = tables.add(
      "account.move",
      {{"name", is_draft
                    ? no_number
                    : Json("INV/" + std::to_string(tables.models["account.move"].records.size()))},
       {"ref", move.ref},
       {"move_type", move.type},
       {"state", move.state},
       {"payment_state", move.payment_state},
       {"partner_id", move.addressee},
       {"commercial_partner_id", move.buyer},
       {"company_id", move.company},
       {"currency_id", move.currency},
       {"invoice_date", is_draft ? Json(false) : Json(day(-move.days_ago))},
       {"invoice_date_due", day(move.instalments.back().days_from_today)},
       {"amount_untaxed", move.net},
       {"amount_tax", move.tax},
       {"amount_total", move.net + move.tax},
       {"amount_untaxed_signed", booked(move.net)},
       {"amount_total_signed", booked(move.net + move.tax)},
       {"amount_residual", residual}});
  const auto add_line = [&](const std::string& type, Json line) {
    line.update({{"move_id", link},
                 {"company_id", move.company},
                 {"parent_state", move.state},
                 {"move_type", move.type},
                 {"partner_id", move.buyer},
                 {"date", day(-move.days_ago)},
                 {"display_type", type},
                 {"sequence", 100}});
    line.emplace("amount_residual_currency", 0.0);
    tables.add("account.move.line", line);
  };
  add_line("line_section", {{"name", "Section"}});
  add_line("product", {{"name", "[W_1] Widget"},
                       {"product_id", {1, "[W_1] Widget"}},
                       {"quantity", 3.0},
                       {"price_unit", 100.10000000000001},
                       {"discount", 10.0},
                       {"balance", -booked(move.net)},
                       {"price_subtotal", move.net}});
  add_line("tax", {{"name", "15%"}});
  for (const Instalment& instalment : move.instalments) {
    add_line("payment_term", {{"date_maturity", day(instalment.days_from_today)},
                              {"account_id", {move.type.starts_with("out_") ? 1 : 2, ""}},
                              {"amount_residual", booked(instalment.open)},
                              {"amount_residual_currency", sign * instalment.open}});
  }
}

void seed_catalogue(OdooTables& tables) {
  const Json parts = tables.add("product.category", {{"complete_name", "All / Parts"}});
  const Json cloth = tables.add("product.category", {{"complete_name", "All / Textiles / Cloth"}});
  const auto product = [&](const Json& code, const std::string& name, const Json& category,
                           double price, const Json& more = Json::object()) {
    Json record = {
        {"default_code", code},
        {"name", name},
        {"categ_id", category},
        {"lst_price", price},
        {"display_name", code.is_string() ? "[" + code.get<std::string>() + "] " + name : name},
        {"currency_id", {1, "USD"}},
        {"uom_id", {1, "Units"}}};
    record.update(more);
    tables.add("product.product", record);
  };
  product("W_1", "Widget", parts, 100.10000000000001,
          {{"name@fr_FR", "Bidule"}, {"display_name@fr_FR", "[W_1] Bidule"}});
  product("WX1", "Screw", parts, 0.0475);
  product(false, "100% cotton", cloth, 30);
  product("OLD", "Archived widget", parts, 1, {{"active", false}});
}

}  // namespace

void seed(OdooTables& tables, int version) {
  const Json main =
      tables.add("res.company", {{"name", "Main Street"}, {"currency_id", {1, "USD"}}});
  const Json second =
      tables.add("res.company", {{"name", "Second Avenue"}, {"currency_id", {1, "USD"}}});
  tables.add("res.company", {{"name", "Not Ours"}});
  tables.add("account.account", {{"account_type", "asset_receivable"}});
  tables.add("account.account", {{"account_type", "liability_payable"}});
  tables.add("res.users", {{"id", 2}, {"company_id", main}, {"company_ids", {1, 2}}});
  tables.add("res.currency", {{"name", "USD"}, {"decimal_places", 2}});
  const Json yen = tables.add("res.currency", {{"name", "JPY"}, {"decimal_places", 0}});
  const Json forint =
      tables.add("res.currency", {{"name", "HUF"}, {"decimal_places", 0}, {"active", false}});

  const Json mueller = tables.add("res.partner", {{"name", "Müller & Söhne 100% GmbH"},
                                                  {"is_company", true},
                                                  {"partner_share", true},
                                                  {"email", "info@mueller.example"},
                                                  {"phone", "+49 221 5550123"},
                                                  {"street", "Hauptweg 1"},
                                                  {"zip", "50667"},
                                                  {"city", "Köln"},
                                                  {"country_code", "DE"},
                                                  {"vat", "DE000111222"}});
  tables.add("res.partner", {{"name", "Eva"},
                             {"parent_id", mueller},
                             {"commercial_partner_id", mueller},
                             {"partner_share", true},
                             {"mobile", "+49 170 5550199"}});
  const Json closed = tables.add(
      "res.partner",
      {{"name", "Closed Down"}, {"is_company", true}, {"partner_share", true}, {"active", false}});
  tables.add("res.partner", {{"name", "Sam Staff"}, {"partner_share", false}});
  tables.add("res.partner", {{"name", "Pat Private"}, {"partner_share", true}});
  seed_catalogue(tables);

  for (const Move& move : std::vector<Move>{
           {"open", {{0, 310.81}}},
           {"overdue", {{-1, 310.81}}},
           {.ref = "paid", .instalments = {{-10, 0}}, .payment_state = "paid", .days_ago = 60},
           {.ref = "partial", .instalments = {{-10, 210.81}}, .payment_state = "partial"},
           {.ref = "in payment", .instalments = {{-10, 0}}, .payment_state = "in_payment"},
           {.ref = "reversed", .instalments = {{-10, 0}}, .payment_state = "reversed"},
           {.ref = "reversal",
            .instalments = {{-5, 0}},
            .type = "out_refund",
            .payment_state = "paid",
            .days_ago = 5},
           {.ref = "credit", .instalments = {{20, 310.81}}, .type = "out_refund", .days_ago = 10},
           {.ref = "draft", .instalments = {{-10, 310.81}}, .state = "draft"},
           {.ref = "cancelled", .instalments = {{-10, 310.81}}, .state = "cancel"},
           {"first instalment late", {{-10, 100.81}, {30, 210}}},
           {.ref = "first instalment paid",
            .instalments = {{-10, 0}, {30, 210}},
            .payment_state = "partial"},
           {.ref = "yen",
            .instalments = {{5, 16500}},
            .currency = yen,
            .net = 15000,
            .tax = 1500,
            .rate = 150},
           {.ref = "forint",
            .instalments = {{5, 127}},
            .currency = forint,
            .buyer = closed,
            .addressee = closed,
            .net = 100,
            .tax = 27,
            .rate = 100},
           {.ref = "bill", .instalments = {{-3, 10.81}, {9, 300}}, .type = "in_invoice"},
           {.ref = "bill credit", .instalments = {{9, 310.81}}, .type = "in_refund"},
           {.ref = "journal entry", .instalments = {{0, 0}}, .type = "entry"},
           {.ref = "second company", .instalments = {{9, 310.81}}, .company = second},
       }) {
    add(tables, version, move);
  }
}

}  // namespace erp_bridge::test
