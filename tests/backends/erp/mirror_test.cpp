#include <sqlite3.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <random>

#include "backends/common/text.h"
#include "backends/erp/demo_backend.h"
#include "backends/erp/dialects/stamps.h"
#include "backends/erp/generic_server.h"
#include "backends/erp/mirror/exact_sum.h"
#include "backends/erp/mirror/schema.h"
#include "backends/erp/protection.h"
#include "tests/backends/erp/mirrored.h"
#include "tests/support/fake_server.h"
#include "tests/support/process.h"

namespace erp_bridge::test {
namespace {

using namespace std::chrono_literals;

// The demo over the generic dialect. `instead` answers those reads whose text holds `trigger`.
class MirrorOfDemo : public testing::Test {
 protected:
  void interfere(std::string with, Answer answer) {
    const std::lock_guard lock(mutex);
    trigger = std::move(with);
    instead = std::move(answer);
  }
  size_t sent(std::string_view part) const {
    return std::ranges::count_if(server.requests(),
                                 [&](const Received& each) { return has(each.body, part); });
  }

  static constexpr const char* kSecondPage = R"("invoices","after_id":1)";
  std::atomic<int> day = 0;
  std::shared_ptr<erp::Backend> demo =
      std::make_shared<erp::DemoBackend>([this] { return Date() + 20'000 + day; });
  std::mutex mutex;
  std::string trigger = "nothing";
  Answer instead;
  FakeServer server{[this](const Received& request) {
    const std::lock_guard lock(mutex);
    return has(request.body, trigger)
               ? instead
               : http_answer(200, erp::answer_generic_request(*demo, request.body));
  }};
  Mirrored copy{erp::Connection{Url::parse(server.url()), erp::BackendKind::kGeneric}};
};

TEST_F(MirrorOfDemo, AgreesWithTheRecordTools) {
  EXPECT_EQ(dump(copy.fresh()), dump(Mirrored(demo).fresh()));
  Decimal owed;
  for (const erp::Invoice& each : demo->list_invoices({{.limit = 1000}}, Deadline({})).rows) {
    if (each.currency == "EUR") owed += each.amount_due;
  }
  EXPECT_EQ(copy.select("SELECT printf('%.2f', sum(company_amount)) FROM erp_receivables r JOIN "
                        "erp_invoices i ON i.id = invoice_id WHERE currency = 'EUR'"),
            owed.to_string());
  EXPECT_EQ(
      copy.select("SELECT count(*) FROM erp_invoices WHERE company_amount_untaxed IS NOT "
                  "(SELECT sum(company_amount) FROM erp_invoice_lines WHERE invoice_id = id)"),
      "0");
  EXPECT_EQ(copy.select("SELECT name, contact_name FROM erp_partners WHERE id = 32"),
            "NULL|Lotte Verbraecken");
  EXPECT_EQ(copy.select("SELECT count(*) FROM erp_orders WHERE delivery <> 'delivered' AND "
                        "promised_date < '" +
                        (Date() + 20'000).to_string() + "' AND id > 470"),
            "5");
}

TEST_F(MirrorOfDemo, AnIdleRefreshIsOneRequestAndAFreshMirrorNone) {
  EXPECT_TRUE(fs::is_empty(copy.folder.path()));
  const erp::Snapshot first = copy.fresh();
  EXPECT_EQ(fs::status(first.file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  const size_t before = sent("");
  EXPECT_GT(copy.fresh().as_of, first.as_of);
  copy.options.max_age = 300s;
  erp::Mirror(copy.backend, copy.options).ensure_fresh(Deadline({}));
  EXPECT_EQ(sent(""), before + 1);
  copy.options.connection.username = "someone else";
  EXPECT_FALSE(erp::Mirror(copy.backend, copy.options).current());
}

TEST_F(MirrorOfDemo, AnInterruptedSyncShowsNothingAndResumes) {
  interfere(kSecondPage, http_answer(500, ""));
  EXPECT_THROW(copy.fresh(), Error);
  EXPECT_FALSE(copy.mirror.current());
  interfere("nothing", {});
  EXPECT_EQ(dump(copy.fresh()), dump(Mirrored(demo).fresh()));
  EXPECT_EQ(sent(R"("invoices","after_id":0)"), 1);
}

TEST_F(MirrorOfDemo, ALongSyncReportsItsProgressAndDoesNotHoldUpTheEnd) {
  interfere(kSecondPage, {"", Answer::Then::kStall});
  std::string message;
  while (!has(message, "171 of ")) {
    message = message_of([&] { copy.mirror.ensure_fresh(Deadline({0.05})); });
    ASSERT_TRUE(has(message, "still being filled"));
  }
}

TEST_F(MirrorOfDemo, ReadersNeverSeePartOfARefresh) {
  const std::string before = dump(copy.fresh());
  const std::string last_day = copy.select("SELECT max(date) FROM erp_invoices");
  sqlite::Database reader = copy.mirror.current()->open();
  ++day;
  interfere(R"("receivables")", http_answer(500, ""));
  EXPECT_THROW(copy.fresh(), Error);
  EXPECT_EQ(dump(*copy.mirror.current()), before);
  interfere("nothing", {});
  EXPECT_NE(dump(copy.fresh()), before);
  EXPECT_EQ(reader.integer_of("SELECT max(date) = '" + last_day + "' FROM erp_invoices"), 1);
}

TEST_F(MirrorOfDemo, SeveralOnOneFolderFillItOnce) {
  copy.options.max_age = 300s;
  std::vector<std::jthread> others(4);
  for (std::jthread& other : others) {
    other = std::jthread(
        [&] { erp::Mirror(copy.backend, copy.options).ensure_fresh(Deadline({120})); });
  }
  others.clear();
  EXPECT_EQ(sent("books.survey"), 1);
}

TEST_F(MirrorOfDemo, ThoseLeftBehindAreDeletedUnlessTheyAreOpen) {
  const auto fill = [&](const char* login, const char* database) {
    copy.options.connection = {.username = login, .database = database};
    return erp::Mirror(copy.backend, copy.options).ensure_fresh(Deadline({120}));
  };
  const fs::path other_books = fill("ann", "other").file;
  const fs::path first = fill("ann", "erp").file;
  const erp::Snapshot second = fill("bob", "erp");
  EXPECT_FALSE(fs::exists(first));
  {
    sqlite::Database idle = second.open();
    idle.execute("COMMIT");
    fill("eve", "erp");
  }
  fill("eve", "erp");
  EXPECT_TRUE(fs::exists(second.file));
  EXPECT_TRUE(fs::exists(other_books));
  fs::last_write_time(other_books, fs::last_write_time(other_books) - 31 * 24h);
  fill("eve", "erp");
  EXPECT_FALSE(fs::exists(other_books));
}

TEST_F(MirrorOfDemo, PagesOfLongInvoicesAreShort) {
  const std::string line = R"({"quantity":1,"unit_price":0,"amount":0})";
  interfere(R"("invoices","after_id":0)",
            http_answer(200, fmt::format(R"({{"id":6,"result":{{"invoices":[
      {{"id":1,"kind":"invoice","state":"draft","currency":"EUR","amount_untaxed":0,"amount_tax":0,
        "amount_total":0,"amount_due":0,"lines":[{}]}}]}}}})",
                                         join(std::vector(2000, line)))));
  copy.fresh();
  EXPECT_EQ(sent(R"("invoices","after_id":1,"limit":5})"), 1);
}

TEST_F(MirrorOfDemo, ADamagedFileIsReplaced) {
  const std::string before = dump(copy.fresh());
  std::ofstream(copy.mirror.current()->file) << std::string(5000, 'x');
  EXPECT_EQ(dump(copy.fresh()), before);
}

TEST_F(MirrorOfDemo, AServerWithoutItsMethodsIsToldSo) {
  interfere("books.", http_answer(200, R"({"error": {"code": -32601}})"));
  EXPECT_TRUE(has(message_of([&] { copy.fresh(); }), "no method 'books.survey'"));
  EXPECT_EQ(copy.backend->get_partner(3, Deadline({}))->id, 3);
}

TEST(Mirror, ClassifiesColumnsAsTheRecordToolsDo) {
  for (const privacy::Column& column : erp::text_columns()) {
    const auto table =
        std::ranges::find(erp::mirror_tables(), column.table, &erp::MirrorTable::name);
    const auto found = std::ranges::find(table->columns, column.name, &erp::MirrorColumn::name);
    ASSERT_NE(found, table->columns.end()) << column.name;
    EXPECT_EQ(found->data_class, column.data_class) << column.name;
  }
}

TEST(Mirror, SyncSaysWhatItHolds) {
  const Finished done = run({{"--demo", "sync"}});
  EXPECT_EQ(done.status, 0) << done.errors;
  EXPECT_TRUE(has(done.output, "34 partners, 37 products"));
}

TEST(ExactSum, AddsCentsExactlyAndTheRestAsSqliteDoes) {
  sqlite::Database database(":memory:", SQLITE_OPEN_READWRITE);
  erp::install_exact_sum(database);
  database.execute("CREATE TABLE t (x)");
  sqlite::Statement insert = database.prepare("INSERT INTO t VALUES (? / 100.0)");
  std::mt19937_64 random(5);
  int64_t cents = 0;
  for (int i = 0; i < 20'000; ++i) {
    const auto next = static_cast<int64_t>(random() % 1'000'000'000);
    insert.bind(next).run();
    cents += next;
  }
  for (const std::string& truth : std::vector<std::string>{
           fmt::format("sum(x) = {} / 100.0 FROM t", cents), "sum(x) IS NULL FROM t WHERE 0",
           "typeof(sum(1)) = 'integer' FROM t", "sum(1e-9) = 1e-9", "sum(1e300) = 1e300",
           "sum(x) OVER (ORDER BY rowid ROWS 0 PRECEDING) = x FROM t LIMIT 1 OFFSET 99"}) {
    EXPECT_EQ(database.integer_of("SELECT " + truth), 1) << truth;
  }
}

// Writes commit up to 50 minutes after their stamp, and the ERP's clock is hours off.
TEST(Stamps, NoWriteIsMissedAndOldOnesAreLetGo) {
  std::mt19937 random(7);
  for (const auto skew : {-30h, 0h, 30h}) {
    erp::Moment local(std::chrono::days(20'000));
    std::vector<erp::Stamp> writes = {{1, local + skew}};
    const erp::StampedBooks books{
        [](erp::Collection) { return 0; },
        [&](erp::Collection, std::optional<erp::Moment> since, int64_t) {
          auto found = writes;
          std::erase_if(found, [&](const erp::Stamp& each) { return each.written < since; });
          return found;
        }};
    erp::Survey survey;
    const auto look = [&](std::chrono::seconds later) {
      erp::survey_stamps(books, erp::Text(survey.cursor), survey, local += later);
    };
    look(0s);
    for (erp::Id id = 2; id < 300; ++id) {
      writes.push_back({id, local + skew - std::chrono::minutes(random() % 50)});
      look(std::chrono::seconds(random() % 2 == 0 ? 0 : random() % 20'000));
      ASSERT_EQ(std::ranges::count(*survey.invoices.changed, id), 1);
    }
    look(48h);
    look(0s);
    EXPECT_TRUE(survey.invoices.changed->empty());
  }
}

}  // namespace
}  // namespace erp_bridge::test
