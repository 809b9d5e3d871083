// Against a real Tryton, with the data of tests/services/tryton/seed.py.

#include <algorithm>

#include "tests/backends/erp/mirrored.h"
#include "tests/backends/erp/own_tryton.h"
#include "tests/backends/erp/servers.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

erp::Connection login(const std::string& name, const std::string& url,
                      const std::string& company = "") {
  return {.url = Url::parse(url),
          .username = name,
          .password = Secret(kTrytonPassword),
          .company = company};
}

class MirrorOfTryton : public testing::Test {
 protected:
  void SetUp() override {
    if (tryton_url().empty()) GTEST_SKIP() << kNoTryton;
  }
};

TEST_F(MirrorOfTryton, HasTheLedgersFigures) {
  Mirrored copy(login("bridge", tryton_url()));
  EXPECT_TRUE(copy.fresh().gaps().empty());
  EXPECT_EQ(copy.select("SELECT sum(company_amount) FROM erp_receivables"), "2482.83");
  EXPECT_EQ(copy.select("SELECT company_amount FROM erp_receivables WHERE invoice_id = 3"),
            "689.0");
  EXPECT_EQ(copy.select("SELECT count(*), sum(company_amount_untaxed) FROM erp_invoices WHERE "
                        "abs(amount_untaxed) = 90"),
            "2|0.0");
  EXPECT_EQ(copy.select("SELECT amount_untaxed, company_amount_untaxed, company_amount_total FROM "
                        "erp_invoices WHERE currency <> 'EUR' ORDER BY id"),
            "1200.0|960.0|1161.6; 40000.0|250.0|302.5");
  EXPECT_EQ(copy.select("SELECT sum(company_amount) FROM erp_invoice_lines"), "2882.5");
  EXPECT_EQ(copy.select(
                "SELECT julianday(paid_date) - julianday(due_date) FROM erp_invoices WHERE id = 1"),
            "120.0");
  EXPECT_EQ(copy.select("SELECT state, company_amount_untaxed FROM erp_orders ORDER BY id"),
            "draft|NULL; draft|NULL; confirmed|360.0");
  EXPECT_EQ(copy.select("SELECT name, contact_name FROM erp_partners WHERE id = 9"),
            "NULL|Sam Staff");
}

TEST_F(MirrorOfTryton, APartPaymentPaysTheOldestInstalmentFirst) {
  Mirrored copy(login("group", tryton_url(), "Example Overseas"));
  EXPECT_EQ(select(copy.fresh(),
                   "SELECT company_amount FROM erp_receivables ORDER BY invoice_id, due_date"),
            "400.0; 400.0; 500.0; 999.0");
}

TEST_F(MirrorOfTryton, SaysWhatTheLoginCannotRead) {
  Mirrored copy(login("nogroups", tryton_url()));
  EXPECT_TRUE(
      has(message_of([&] { copy.fresh().require(erp::Collection::kReceivables); }), "read access"));
  EXPECT_TRUE(
      has(message_of([&] { copy.fresh().require(erp::Collection::kInvoices); }), "read access"));
}

TEST_F(MirrorOfTryton, ARefreshEqualsAFullSync) {
  const OwnTryton tryton;
  tryton.age_records();
  Mirrored copy(login("bridge", tryton.url()));
  const int64_t all = copy.mirror.sync(false, {});
  EXPECT_LT(copy.mirror.sync(false, {}), 6);  // that party, and the drafts
  tryton.run("change.py");
  EXPECT_LT(copy.expect_refresh_to_equal_a_full_sync(), all / 2);
  EXPECT_EQ(copy.select("SELECT sum(company_amount) FROM erp_receivables"), "2685.33");
  EXPECT_EQ(copy.select("SELECT count(*) FROM erp_invoices WHERE reference = 'draft'"), "0");
  EXPECT_EQ(copy.select("SELECT city FROM erp_partners WHERE name = 'Acme Corp'"), "Mons");
  EXPECT_EQ(copy.select("SELECT company_amount_untaxed, delivery, julianday(promised_date) - "
                        "julianday(date) FROM erp_orders WHERE currency = 'USD'"),
            "480.0|pending|5.0");

  tryton.age_records();
  copy.mirror.sync(true, {});
  tryton.run("tidy_up.py");
  copy.expect_refresh_to_equal_a_full_sync();
  EXPECT_EQ(copy.select("SELECT partner_name FROM erp_invoices WHERE reference = 'USD'"),
            "Parts Supply");
  EXPECT_EQ(
      copy.select(
          "SELECT count(*) FROM erp_partners WHERE name LIKE 'Closed%' OR email LIKE 'info@%'"),
      "0");
}

}  // namespace
}  // namespace erp_bridge::test
