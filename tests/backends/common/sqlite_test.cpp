#include "backends/common/sqlite.h"

#include <sqlite3.h>

#include <array>
#include <thread>

#include "tests/support/checks.h"
#include "tests/support/paths.h"

namespace erp_bridge::sqlite {
namespace {

using namespace std::string_view_literals;
using test::has;
using test::message_of;
namespace fs = std::filesystem;

constexpr std::array kSteps = {"CREATE TABLE t (a UNIQUE); INSERT INTO t VALUES (1)"sv,
                               "ALTER TABLE t ADD b DEFAULT 2"sv, "NOT SQL"sv};

std::span<const std::string_view> steps(size_t count) { return std::span(kSteps).first(count); }

class Sqlite : public testing::Test {
 protected:
  test::ScratchDir folder;
  fs::path file = folder / "new/store.db";
};

TEST_F(Sqlite, ValuesComeBackAsTheyWereBound) {
  Database database(":memory:", SQLITE_OPEN_READWRITE);
  Statement row = database.prepare("SELECT ?1, ?2, ?3, ?4, ?5");
  ASSERT_TRUE(
      row.bind(INT64_MIN, 0.1, "a\0'é"sv, std::string_view(), std::optional<int64_t>()).step());
  EXPECT_EQ(row.integer(0), INT64_MIN);
  EXPECT_EQ(row.real(1), 0.1);
  EXPECT_EQ(row.text(2), "a\0'é"sv);
  EXPECT_EQ(row.optional_text(3), "");
  EXPECT_EQ(row.optional_text(4), std::nullopt);
  EXPECT_FALSE(row.step());
}

TEST_F(Sqlite, AStatementCanBeUsedAgainAfterItFails) {
  Database database = open_store(file, steps(1));
  Statement insert = database.prepare("INSERT INTO t VALUES (?1)");
  EXPECT_TRUE(has(message_of<Failure>([&] { insert.bind(int64_t{1}).run(); }), "UNIQUE"));
  insert.bind(int64_t{5}).run();
  EXPECT_EQ(database.integer_of("SELECT sum(a) FROM t"), 6);
}

TEST_F(Sqlite, ATransactionRollsBackUnlessCommitted) {
  Database database = open_store(file, steps(1));
  for (const bool commit : {false, true}) {
    Transaction transaction(database);
    database.execute("INSERT INTO t VALUES (10)");
    if (commit) transaction.commit();
  }
  EXPECT_EQ(database.integer_of("SELECT sum(a) FROM t"), 11);
}

TEST_F(Sqlite, AStoreAndItsLogArePrivate) {
  const Database database = open_store(file, steps(1));
  for (const fs::path& path : {file.parent_path(), file, fs::path(file.string() + "-wal")}) {
    EXPECT_EQ(fs::status(path).permissions() & ~fs::perms::owner_all, fs::perms::none) << path;
  }
}

TEST_F(Sqlite, MissingMigrationsAreAppliedAllOrNone) {
  open_store(file, steps(1));
  EXPECT_THROW(open_store(file, steps(3)), Failure);
  EXPECT_EQ(open_store(file, steps(1)).integer_of("SELECT count(*) FROM pragma_table_info('t')"),
            1);
  EXPECT_EQ(open_store(file, steps(2)).integer_of("SELECT sum(a + b) FROM t"), 3);
}

TEST_F(Sqlite, ManyCanCreateOneStoreAtOnce) {
  std::array<int64_t, 8> rows{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(rows.size());
    for (int64_t& seen : rows) {
      threads.emplace_back(
          [&] { seen = open_store(file, steps(2)).integer_of("SELECT count(*) FROM t"); });
    }
  }
  for (const int64_t seen : rows) EXPECT_EQ(seen, 1);
}

TEST_F(Sqlite, ANewerStoreIsRefusedUntouched) {
  for (const int log_left_behind : {0, 1}) {
    file = folder / std::to_string(log_left_behind) / "store.db";
    sqlite3_db_config(open_store(file, steps(2)).handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
                      log_left_behind, nullptr);
    const std::string before = test::contents_of(file);
    EXPECT_TRUE(has(message_of<TooNew>([&] { open_store(file, steps(1)); }), "format 2"));
    EXPECT_EQ(test::contents_of(file), before);
    EXPECT_EQ(fs::exists(file.string() + "-wal"), log_left_behind == 1);
    EXPECT_EQ(open_store(file, steps(2)).integer_of("SELECT b FROM t"), 2);
  }
}

TEST_F(Sqlite, AnyTextCanBeAName) {
  Database database(":memory:", SQLITE_OPEN_READWRITE);
  const std::string name = "a\"; DROP --";
  EXPECT_EQ(sqlite3_column_name(database.prepare("SELECT 1 AS " + quote_name(name)).handle(), 0),
            name);
}

}  // namespace
}  // namespace erp_bridge::sqlite
