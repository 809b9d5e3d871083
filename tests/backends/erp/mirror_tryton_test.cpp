// Against a real Tryton, with the data of tests/services/tryton/seed.py.

#include <spawn.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "tests/backends/erp/mirrored.h"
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

pid_t spawn(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& each) { return each.data(); });
  pid_t id = 0;
  if (posix_spawn(&id, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot start " + command[0]);
  }
  return id;
}

// One that a test may change.
class OwnTryton {
 public:
  OwnTryton() {
    for (int tries = 0;; ++tries) {
      try {
        HttpClient({url()}).send({"GET", "/"}, Deadline({60}));
        return;
      } catch (const Error&) {
        if (tries == 1000) throw;
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
  }
  ~OwnTryton() {
    ::kill(server_, SIGKILL);
    ::waitpid(server_, nullptr, 0);
  }

  std::string url() const { return "http://127.0.0.1:" + port_; }

  // All but one party, so that a refresh does not read the seed again for being recent.
  void age_records() const {
    sqlite::Database database((folder_ / "erp.sqlite").string(), SQLITE_OPEN_READWRITE);
    std::string sql = "PRAGMA busy_timeout = 30000; BEGIN IMMEDIATE;";
    for (auto tables =
             database.prepare("SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c "
                              "WHERE t.type = 'table' AND c.name = 'write_date'");
         tables.step();) {
      sql += fmt::format("UPDATE {} SET create_date = '2020-01-01 00:00:00', write_date = NULL;",
                         sqlite::quote_name(tables.text(0)));
    }
    database.execute(sql + "UPDATE party_party SET write_date = datetime() WHERE id = 9; COMMIT");
  }

  void change() const {
    int status = 1;
    ::waitpid(spawn({"/usr/bin/python3", scripts_ / "change.py", folder_ / "trytond.conf", "erp"}),
              &status, 0);
    ASSERT_EQ(status, 0);
  }

 private:
  fs::path scripts_ = project_dir() / "tests/services/tryton";
  ScratchDir folder_;
  std::string port_ = std::to_string(DeadPort().port());
  pid_t server_ = spawn({"/bin/sh", "-c", R"(exec "$0" "$1" "$2" >"$1/log" 2>&1)",
                         scripts_ / "start.sh", folder_.path(), port_});
};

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
  tryton.change();
  EXPECT_LT(copy.expect_refresh_to_equal_a_full_sync(), all / 2);
  EXPECT_EQ(copy.select("SELECT sum(company_amount) FROM erp_receivables"), "2685.33");
  EXPECT_EQ(copy.select("SELECT count(*) FROM erp_invoices WHERE reference = 'draft'"), "0");
  EXPECT_EQ(copy.select("SELECT city FROM erp_partners WHERE name = 'Acme Corp'"), "Mons");
  EXPECT_EQ(copy.select("SELECT company_amount_untaxed, delivery, julianday(promised_date) - "
                        "julianday(date) FROM erp_orders WHERE currency = 'USD'"),
            "480.0|pending|5.0");
}

}  // namespace
}  // namespace erp_bridge::test
