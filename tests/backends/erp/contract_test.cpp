// What every backend must do, whatever its data. Set TEST_ODOO_URL, TEST_ODOO_USERNAME and
// TEST_ODOO_PASSWORD or TEST_ODOO_API_KEY to include a real Odoo of your own.

#include <random>
#include <set>

#include "backends/common/date.h"
#include "backends/common/text.h"
#include "tests/backends/erp/invoices.h"
#include "tests/backends/erp/odoo_stand_in.h"
#include "tests/backends/erp/servers.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

std::vector<std::string> backends() {
  std::vector<std::string> names = {"demo", "generic", "tryton"};
  for (const OdooFlavour& flavour : kOdooFlavours) names.push_back("odoo" + flavour.name());
  if (!variable("TEST_ODOO_URL").empty()) names.emplace_back("real_odoo");
  return names;
}

class Contract : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "tryton" && tryton_url().empty()) GTEST_SKIP() << kNoTryton;
    settings = start_backend();
    bridge.emplace(settings);
  }

  Variables start_backend() {
    if (GetParam() == "demo") return {{"DEMO", "true"}};
    if (GetParam() == "generic") return {{"BACKEND_URL", demo_erp.emplace().url()}};
    if (GetParam() == "tryton") return tryton_login("bridge");
    for (const OdooFlavour& flavour : kOdooFlavours) {
      if (GetParam() == "odoo" + flavour.name()) return odoo.emplace(flavour).settings();
    }
    Variables real;
    for (const std::string name : {"URL", "USERNAME", "PASSWORD", "API_KEY"}) {
      real["BACKEND_" + name] = variable(("TEST_ODOO_" + name).c_str());
    }
    return real;
  }

  Bridge with(Variables changes) const {
    changes.insert(settings.begin(), settings.end());
    return Bridge(changes);
  }

  Json of_every_kind() {
    Json invoices = all_invoices(*bridge);
    for (const char* kind : {"bill", "bill_credit"}) {
      for (const Json& bill : all_invoices(*bridge, {{"kind", kind}})) invoices.push_back(bill);
    }
    return invoices;
  }

  Json products(Json filter = Json::object()) {
    filter["limit"] = 200;
    return bridge->call("search_products", filter)["products"];
  }

  // Of a partner that has an email address.
  Json reachable_partner() {
    Bridge unmasked = with({{"PII_MASKING", "off"}});
    for (const Json& id : pluck(all_invoices(unmasked), "partner_id")) {
      Json partner = unmasked.call("get_partner", {{"partner_id", id}});
      if (partner.contains("email") && partner.contains("phone")) return partner;
    }
    throw std::runtime_error("no partner has contact details");
  }

  std::optional<DemoErp> demo_erp;
  std::optional<OdooStandIn> odoo;
  Variables settings;
  std::optional<Bridge> bridge;
};

bool passes(const Json& invoice, const Json& filter) {
  const std::string kind = invoice["kind"];
  const std::string date = invoice.value("date", "");
  const auto same = [&](const char* key) {
    return !filter.contains(key) || filter[key] == invoice[key];
  };
  return same("partner_id") && same("state") && same("kind") &&
         (filter.contains("kind") || !kind.starts_with("bill")) &&
         (!filter.contains("date_from") || date >= filter["date_from"].get<std::string>()) &&
         (!filter.contains("date_to") ||
          (!date.empty() && date <= filter["date_to"].get<std::string>())) &&
         (!filter.value("overdue", false) || invoice.contains("amount_overdue"));
}

TEST_P(Contract, InvoicesAddUp) {
  std::set<std::string> seen;
  for (const Json& invoice : of_every_kind()) {
    SCOPED_TRACE(invoice.dump());
    const std::string kind = invoice["kind"];
    seen.insert({kind, invoice["state"]});
    int64_t lines = 0;
    for (const Json& line : invoice["lines"]) lines += cents(line["amount"]);
    const int64_t total = cents(invoice["amount_total"]);
    const int64_t due = cents(invoice["amount_due"]);
    EXPECT_EQ(lines, cents(invoice["amount_untaxed"]));
    EXPECT_EQ(lines + cents(invoice["amount_tax"]), total);
    EXPECT_EQ(total < 0, kind.find("credit") != std::string::npos);
    EXPECT_EQ(due != 0, invoice["state"] == "posted");
    EXPECT_LE(std::abs(due), std::abs(total));
    EXPECT_EQ(invoice["currency"].get<std::string>().size(), 3);
    // The company's day may be behind this machine's.
    if (due != 0 && invoice["due_date"].get<std::string>() < (Date::today() - 1).to_string()) {
      EXPECT_EQ(invoice["amount_overdue"], invoice["amount_due"]);
    }
  }
  for (const char* wanted :
       {"invoice", "credit_note", "bill", "draft", "posted", "paid", "cancelled"}) {
    EXPECT_TRUE(seen.contains(wanted)) << "the data has no " << wanted;
  }
}

TEST_P(Contract, InvoicesComeNewestFirst) {
  std::vector<std::pair<std::string, int>> order;
  for (const Json& invoice : all_invoices(*bridge)) {
    order.emplace_back(invoice.value("date", "undated"), invoice["id"]);
  }
  EXPECT_TRUE(std::ranges::is_sorted(order, std::greater()));
}

TEST_P(Contract, AnyFilterEqualsFilteringTheWholeList) {
  const Json all = of_every_kind();
  std::vector<Json> filters = {{{"overdue", true}}, {{"overdue", false}}};
  for (const char* state : {"draft", "posted", "paid", "cancelled"})
    filters.push_back({{"state", state}});
  for (const char* kind : {"invoice", "credit_note"}) filters.push_back({{"kind", kind}});
  std::mt19937 random(3);
  while (filters.size() < 28) {
    const Json& sample = all[random() % all.size()];
    Json filter = Json::object();
    for (const char* key : {"partner_id", "state", "kind"}) {
      if (random() % 3 == 0 && sample.contains(key)) filter[key] = sample[key];
    }
    for (const char* key : {"date_from", "date_to"}) {
      if (random() % 3 == 0 && sample.contains("date")) filter[key] = sample["date"];
    }
    if (random() % 4 == 0) filter["overdue"] = true;
    filters.push_back(filter);
  }
  for (const Json& filter : filters) {
    Json expected = Json::array();
    std::ranges::copy_if(all, std::back_inserter(expected),
                         [&](const Json& invoice) { return passes(invoice, filter); });
    ASSERT_EQ(all_invoices(*bridge, filter), expected) << filter;
  }
}

TEST_P(Contract, PagesJoinUpAndCountTheWhole) {
  const Json all = all_invoices(*bridge);
  EXPECT_EQ(all_invoices(*bridge, {{"limit", all.size() / 3}}), all);
  Bridge capped = with({{"MAX_ROWS", "2"}});
  EXPECT_EQ(only(capped.call("list_invoices", {{"offset", 1}}), {"count", "total", "next_offset"}),
            Json({2, all.size(), 3}));
  EXPECT_EQ(only(capped.call("list_invoices", {{"offset", all.size() - 2}}),
                 {"count", "total", "next_offset"}),
            Json({2, all.size(), nullptr}));
  EXPECT_EQ(
      only(capped.call("list_invoices", {{"offset", 100'000}}), {"count", "total", "next_offset"}),
      Json({0, all.size(), nullptr}));
}

TEST_P(Contract, APageEndsEarlyRatherThanExceedTheSizeCap) {
  Bridge small = with({{"MAX_RESULT_BYTES", "2000"}});
  const Json page = small.request("tools/call", {{"name", "list_invoices"}})["result"];
  EXPECT_LE(page["content"][0]["text"].get<std::string>().size(), 2000);
  EXPECT_EQ(page["structuredContent"]["next_offset"], page["structuredContent"]["count"]);
  EXPECT_EQ(all_invoices(small), all_invoices(*bridge));
}

TEST_P(Contract, ContactDetailsAreMaskedByDefaultAndLeftOutWhenStrict) {
  const Json plain = reachable_partner();
  const Json id = {{"partner_id", plain["id"]}};
  const Json masked = bridge->call("get_partner", id);
  const std::string email = plain["email"];
  EXPECT_EQ(masked["email"], email.substr(0, 1) + "***" + email.substr(email.find('@')));
  EXPECT_EQ(masked["phone"].get<std::string>().size(), 5);
  EXPECT_EQ(masked["street"], "***");
  EXPECT_EQ(only(masked, {"name", "city", "country"}), only(plain, {"name", "city", "country"}));
  EXPECT_EQ(plain["country"].get<std::string>().size(), 2);

  Bridge strict = with({{"PII_MASKING", "strict"}});
  for (const Json& value :
       only(strict.call("get_partner", id), {"name", "email", "phone", "street", "tax_id"})) {
    EXPECT_TRUE(value.is_null());
  }
  EXPECT_FALSE(has(strict.call("list_invoices").dump(), "partner_name"));
  EXPECT_EQ(with({{"PII_REVEAL", "email"}}).call("get_partner", id)["email"], email);
}

TEST_P(Contract, AnUnknownPartnerIsNotFound) {
  EXPECT_TRUE(
      has(bridge->error_of("get_partner", {{"partner_id", 999'999}}), "999999 was not found"));
  EXPECT_EQ(bridge->call("list_invoices", {{"partner_id", 999'999}})["total"], 0);
}

TEST_P(Contract, ProductSearchIsLiteralAndIgnoresCase) {
  const Json all = products();
  ASSERT_GE(all.size(), 3);
  const std::string name = all[1]["name"];
  for (const std::string& query :
       {ascii_upper(name.substr(1, 4)), ascii_lower(all[2].value("sku", "x")), std::string("%"),
        std::string("_"), std::string("\\"), std::string("'; --"),
        name.substr(0, 1) + "%" + name.back()}) {
    Json expected = Json::array();
    std::ranges::copy_if(all, std::back_inserter(expected), [&](const Json& product) {
      return has(fold(product.value("name", "") + "\n" + product.value("sku", "")),
                 fold(trim(query)));
    });
    EXPECT_EQ(products({{"query", query}}), expected) << query;
  }
}

TEST_P(Contract, ProductsHavePricesAndCategoriesAndPages) {
  const Json all = products();
  EXPECT_GT(all[0]["price"], 0);
  const Json of_category =
      products({{"category", ascii_upper(all[0]["category"].get<std::string>())}});
  EXPECT_EQ(of_category[0], all[0]);
  EXPECT_EQ(products({{"category", "%"}}), Json::array());
  const Json page = bridge->call("search_products", {{"limit", 1}, {"offset", 1}});
  EXPECT_EQ(only(page, {"products", "total", "next_offset"}),
            Json({Json::array({all[1]}), all.size(), 2}));
}

INSTANTIATE_TEST_SUITE_P(Each, Contract, testing::ValuesIn(backends()),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace erp_bridge::test
