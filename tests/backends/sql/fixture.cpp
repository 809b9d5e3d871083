#include "tests/backends/sql/fixture.h"

#include <sqlite3.h>
#include <unistd.h>

#include "backends/common/sqlite.h"

namespace erp_bridge::test {
namespace {

struct PlainClient : sql::pg::SharedLibrary {
  using SharedLibrary::SharedLibrary;
  decltype(&PQconnectdb) connect = reinterpret_cast<decltype(&PQconnectdb)>(symbol("PQconnectdb"));
  decltype(&PQexec) execute = reinterpret_cast<decltype(&PQexec)>(symbol("PQexec"));
};

std::string server() { return variable("TEST_POSTGRES_URL"); }

}  // namespace

sql::pg::Rows on_postgres(const std::string& url, const std::string& statements) {
  static const PlainClient client("libpq.so.5", "libpq5");
  const auto& libpq = sql::pg::libpq();
  const std::unique_ptr<PGconn, void (*)(PGconn*)> connection(client.connect(url.c_str()),
                                                              libpq.PQfinish);
  libpq.PQsetNoticeProcessor(connection.get(), [](void*, const char*) {}, nullptr);
  sql::pg::Rows rows(client.execute(connection.get(), statements.c_str()));
  if (libpq.PQresultStatus(rows.handle()) == PGRES_FATAL_ERROR) {
    throw Error("{}", libpq.PQerrorMessage(connection.get()));
  }
  return rows;
}

ScratchDatabase::ScratchDatabase(Dialect dialect) : dialect_(dialect), url_(folder_ / "test.db") {
  if (dialect == Dialect::kSqlite) return;
  static int count = 0;
  name_ = fmt::format("test_{}_{}", ::getpid(), ++count);
  url_ = server() + "/" + name_;
  on_postgres(server(), "CREATE DATABASE " + name_);
}

ScratchDatabase::~ScratchDatabase() {
  if (!name_.empty()) on_postgres(server(), "DROP DATABASE " + name_ + " (FORCE)");
}

void ScratchDatabase::execute(const std::string& statements) const {
  if (dialect_ == Dialect::kPostgres) {
    on_postgres(url_, statements);
  } else {
    sqlite::Database(url_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)
        .execute("PRAGMA synchronous = OFF;" + statements);
  }
}

std::optional<Json> ScratchDatabase::rows_of(const std::string& query) const try {
  Json all = Json::array();
  if (dialect_ == Dialect::kPostgres) {
    const sql::pg::Rows rows = on_postgres(url_, query);
    for (int i = 0; i < rows.size(); ++i) {
      Json& row = all.emplace_back();
      for (int j = 0; j < rows.columns(); ++j)
        row.push_back(rows.is_null(i, j) ? Json() : Json(rows.text(i, j)));
    }
    return all;
  }
  sqlite::Database database(url_, SQLITE_OPEN_READONLY);
  for (sqlite::Statement rows = database.prepare(query); rows.step();) {
    Json& row = all.emplace_back();
    for (int j = 0; j < sqlite3_column_count(rows.handle()); ++j)
      row.push_back(rows.is_null(j) ? Json() : Json(rows.text(j)));
  }
  return all;
} catch (const Error&) {
  return std::nullopt;
}

void OnBothEngines::SetUp() {
  if (is_postgres() && server().empty()) GTEST_SKIP() << "TEST_POSTGRES_URL is not set";
}

ScratchDatabase& OnBothEngines::database() {
  return database_ ? *database_ : database_.emplace(GetParam());
}

void OnBothEngines::add_shop() {
  database().execute(R"(
    CREATE TABLE customers (id INTEGER PRIMARY KEY, first_name TEXT, email TEXT, phone TEXT,
      password TEXT, city TEXT, shout TEXT GENERATED ALWAYS AS (upper(first_name)) STORED);
    CREATE INDEX by_city ON customers (city, email);
    INSERT INTO customers (id, first_name, email, phone, password, city) VALUES
      (1, 'Azq', 'azqz@example.com', '+32 7391 7391 67', 'zq1', 'Ghent'),
      (2, 'Azqb', 'azqa@example.com', NULL, 'zq2', 'Ghent'),
      (3, 'Bzq', NULL, '7391', 'zq3', 'Lille');
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, total NUMERIC, note TEXT);
    INSERT INTO orders VALUES (1, 1, 10.5, 'drop table'), (2, 1, 20, NULL), (3, 2, 5, 'plain'), (4, 3, 1, 'plain');
    CREATE TABLE payroll (id INTEGER PRIMARY KEY, who TEXT, gross INTEGER);
    INSERT INTO payroll VALUES (1, 'zq', 7391);
    CREATE VIEW renamed AS SELECT id, email AS a, 'x' || first_name AS b, password AS c, city FROM customers;
    CREATE VIEW stacked AS WITH w(k, v) AS (SELECT id, a FROM renamed) SELECT * FROM w UNION ALL SELECT 0, 'n';
    CREATE VIEW sorted AS SELECT id FROM customers ORDER BY email;
    CREATE VIEW picked AS SELECT id FROM customers WHERE email LIKE 'azqa%';
    CREATE VIEW costs AS SELECT gross FROM payroll;)");
}

Bridge& OnBothEngines::start(Variables settings) {
  settings.emplace("DATABASE_URL", database().url());
  return bridge_.emplace(std::move(settings));
}

std::string answer_to(Bridge& bridge, const std::string& sql) {
  return bridge
      .request("tools/call", {{"name", "run_readonly_query"}, {"arguments", {{"sql", sql}}}})
      .at("result")
      .at("content")
      .at(0)
      .at("text");
}

}  // namespace erp_bridge::test
