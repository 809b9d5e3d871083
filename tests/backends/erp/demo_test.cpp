#include <algorithm>

#include "backends/erp/demo_backend.h"
#include "backends/erp/protection.h"
#include "tests/support/checks.h"

namespace erp_bridge::erp {
namespace {

TEST(Demo, ItsDatesFollowToday) {
  Date today = Date::from({2031, 2, 28}).value();
  DemoBackend demo([&] { return today; });
  const Deadline deadline({});
  const auto newest = [&] { return demo.list_invoices({}, deadline).rows.front().date; };
  const auto overdue = [&] { return demo.list_invoices({.overdue = true}, deadline).total; };
  const int64_t overdue_before = overdue();
  EXPECT_EQ(newest(), today);
  today = today + 1;
  EXPECT_EQ(newest(), Date::from({2031, 3, 1}));
  EXPECT_EQ(overdue(), overdue_before);
}

TEST(Demo, HoldsStoriesWorthFinding) {
  const DemoCompany company = DemoCompany::load(Date::today());
  const auto count = [&](auto&& wanted) { return std::ranges::count_if(company.invoices, wanted); };
  EXPECT_GE(company.partners.size(), 24);
  EXPECT_GE(company.products.size(), 24);
  EXPECT_GE(company.invoices.size(), 300);
  EXPECT_GT(count([](const Invoice& each) { return each.currency == "GBP"; }), 20);
  EXPECT_GT(count([](const Invoice& each) { return each.kind == InvoiceKind::kCreditNote; }), 10);
  EXPECT_GT(count([](const Invoice& each) {
              return each.amount_due > Decimal() && each.amount_due < each.amount_total;
            }),
            0);
  EXPECT_GT(count([](const Invoice& each) {
              return each.amount_overdue && each.partner_name == "Hostel Blauwe Kraai";
            }),
            1);
}

TEST(Protection, ARuleForThePartnersNameCoversInvoicesToo) {
  Invoice invoice{.number = "INV-1", .partner_name = "Acme"};
  protect(invoice, privacy::Policy({.protect = {"erp_partners.name"}}));
  EXPECT_EQ(invoice.partner_name, "A***");
  EXPECT_EQ(invoice.number, "INV-1");
}

TEST(Protection, AProtectedFieldCannotBeSearched) {
  const privacy::Policy policy({.protect = {"sku"}});
  EXPECT_THROW(check_searchable({.query = "A"}, policy), Refusal);
  EXPECT_NO_THROW(check_searchable({.category = "A"}, policy));
}

}  // namespace
}  // namespace erp_bridge::erp
