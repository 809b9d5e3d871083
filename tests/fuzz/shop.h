#pragma once

#include <sqlite3.h>

#include "backends/sql/sqlite/database.h"
#include "tests/support/paths.h"

namespace erp_bridge::fuzz {

// A SQLite database behind the guard. Two shops differ only in what masks and blocks hide: there
// the values differ in content, length and order.
class Shop {
 public:
  enum class Secrets { kFirst, kSecond };

  // Indexes and sorted views make the guard change the order in which rows are read.
  Shop(Secrets secrets, bool has_sorted_parts) {
    sqlite::Database owner(file_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    owner.execute(kTables);
    owner.execute(secrets == Secrets::kFirst ? kFirstSecrets : kSecondSecrets);
    if (has_sorted_parts) owner.execute(kSortedParts);
    content_ = test::contents_of(file_);
  }

  sql::Database& database() { return *database_; }

  bool is_unchanged() const {
    return test::contents_of(file_) == content_ &&
           std::distance(test::fs::directory_iterator(folder_.path()), {}) == 1;
  }

 private:
  static constexpr const char* kTables = R"(
    PRAGMA page_size = 1024;
    PRAGMA synchronous = OFF;
    CREATE TABLE customers (id INTEGER PRIMARY KEY, first_name TEXT, email TEXT, password TEXT, city TEXT);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, total NUMERIC, note TEXT);
    CREATE TABLE payroll (id INTEGER PRIMARY KEY, gross INTEGER);
    CREATE VIEW renamed AS SELECT id, email AS a, 'x' || first_name AS b, password AS c, city FROM customers;
    CREATE VIEW picked AS SELECT id FROM customers WHERE email LIKE 'azqa%';
    CREATE VIEW costs AS SELECT gross FROM payroll;
    INSERT INTO orders VALUES (1, 1, 10.5, 'rush'), (2, 1, 20, NULL), (3, 2, 5, 'gift'), (4, 3, 1, 'gift');)";
  static constexpr const char* kFirstSecrets = R"(
    INSERT INTO customers VALUES (1, 'Azq', 'azqz@example.com', 'zq1', 'Ghent'),
      (2, 'Azqb', 'azqa@example.com', 'zq2', 'Ghent'), (3, 'Bzq', NULL, 'zq3', 'Lille');
    INSERT INTO payroll VALUES (1, 7391);)";
  static constexpr const char* kSecondSecrets = R"(
    INSERT INTO customers VALUES (1, 'Axxk', 'ab@example.com', 'x9', 'Ghent'),
      (2, 'Ax', 'axxkk@example.com', 'x', 'Ghent'), (3, 'Bxk', NULL, NULL, 'Lille');
    INSERT INTO payroll VALUES (4, 52), (5, 60);)";
  static constexpr const char* kSortedParts = R"(
    CREATE INDEX by_city ON customers (city, email);
    CREATE UNIQUE INDEX by_email ON customers (email);
    CREATE VIEW sorted AS SELECT id, city FROM customers ORDER BY email;)";

  test::ScratchDir folder_;
  test::fs::path file_ = folder_ / "shop.db";
  std::string content_;
  std::unique_ptr<sql::Database> database_ = sql::open_sqlite({{file_}});
};

}  // namespace erp_bridge::fuzz
