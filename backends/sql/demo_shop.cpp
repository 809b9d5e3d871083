#include "backends/sql/demo_shop.h"

#include <sqlite3.h>
#include <unistd.h>

#include <mutex>
#include <random>

#include "backends/common/date.h"
#include "backends/common/embedded.h"
#include "backends/common/files.h"
#include "backends/common/sqlite.h"
#include "backends/common/text.h"

namespace erp_bridge::sql {
namespace {

namespace fs = std::filesystem;

constexpr int kMonths = 21;
constexpr int64_t kCustomers = 1200;
constexpr int kDeliveryAppMonths = 6;

// The standard's distributions differ between libraries; its engines do not.
class Dice {
 public:
  int64_t below(int64_t limit) {
    return static_cast<int64_t>(engine_() % static_cast<uint64_t>(limit));
  }
  bool percent(int64_t chance) { return below(100) < chance; }
  auto one_of(const auto& choices) {
    return choices[static_cast<size_t>(below(std::ssize(choices)))];
  }

 private:
  std::mt19937 engine_{1};
};

Date first_day(Date today) {
  const int month = month_number(today) - (kMonths - 1);
  return *Date::from({month / 12, month % 12 + 1, 1});
}

// Customers are numbered in the order in which they joined; a third had before the first day.
int64_t customers_by(int day, int days) { return kCustomers / 3 + kCustomers * 2 / 3 * day / days; }

void add_customers(sqlite::Database& database, Dice& dice, Date first, int days) {
  constexpr auto kFirst =
      names("Marie", "Lucas", "Emma", "Arthur", "Louise", "Noah", "Elise", "Jules", "Fien", "Wout",
            "Amira", "Mehdi", "Zoë", "Daan", "Hanne", "Thibault", "Ines", "Bram");
  constexpr auto kLast =
      names("Peeters", "Janssens", "Maes", "Claes", "Wouters", "Dubois", "Lambert", "Goossens",
            "Aerts", "Yilmaz", "Benali", "Mertens", "Coppens", "Vermeulen", "Segers");
  constexpr auto kStreets =
      names("Molenstraat", "Kerkstraat", "Lindelaan", "Stationsstraat", "Veldweg");
  constexpr auto kCities = names("Ghent", "Ghent", "Ghent", "Ghent", "Ghent", "Antwerp", "Bruges",
                                 "Brussels", "Aalst", "Breda");
  sqlite::Statement insert =
      database.prepare("INSERT INTO customers VALUES (?,?,?,?,?,?,?,?,?,?,?)");
  int day = 0;
  for (int64_t id = 1; id <= kCustomers; ++id) {
    while (customers_by(day, days) < id) ++day;
    const std::string_view given = dice.one_of(kFirst);
    const std::string_view family = dice.one_of(kLast);
    const std::string_view street = dice.one_of(kStreets);
    const std::string_view city = dice.one_of(kCities);
    const Date born = *Date::from({1955, 1, 1}) + static_cast<int>(dice.below(18'000));
    const Date joined = day > 0 ? first + day : first - static_cast<int>(kCustomers / 3 - id);
    const auto phone =
        id % 5 == 0 ? std::nullopt
                    : std::optional(fmt::format("+32 400 00 {:02} {:02}", id / 100, id % 100));
    insert
        .bind(id, given, family, fmt::format("{}.{}{}@example.com", fold(given), fold(family), id),
              phone, fmt::format("{} {}", street, 1 + id * 7 % 140), city,
              std::string_view(city == "Breda" ? "NL" : "BE"), born.to_string(),
              fmt::format("$2b$12${:053}", id), joined.to_string())
        .run();
  }
}

int64_t pick_product(Dice& dice, bool is_web, int month) {
  constexpr std::array<int64_t, 6> kShipped = {11, 11, 12, 12, 13, 14};
  constexpr std::array<int64_t, 16> kServed = {1, 1, 2, 2, 2, 3, 3, 4, 5, 5, 8, 9, 9, 10, 10, 11};
  constexpr int64_t kColdBrew = 6;
  constexpr int64_t kHotChocolate = 7;
  if (is_web) return dice.one_of(kShipped);
  const bool is_summer = month >= 5 && month <= 9;
  if (dice.percent(18)) return is_summer == dice.percent(85) ? kColdBrew : kHotChocolate;
  return dice.one_of(kServed);
}

void add_orders(sqlite::Database& database, Dice& dice, Date first, Date today) {
  database.execute(
      "CREATE TEMP TABLE months (month TEXT PRIMARY KEY, ago INTEGER);"
      "CREATE TEMP TABLE sold (order_id, month, product_id, quantity)");
  sqlite::Statement add_month = database.prepare("INSERT OR IGNORE INTO months VALUES (?, ?)");
  sqlite::Statement add_order = database.prepare("INSERT INTO orders VALUES (?, ?, ?, ?, ?, 0)");
  sqlite::Statement add_line = database.prepare("INSERT INTO sold VALUES (?, ?, ?, ?)");
  const int days = today - first;
  int64_t id = 0;
  for (int day = 0; day <= days; ++day) {
    const Date date = first + day;
    const std::string text = date.to_string();
    const std::string month = text.substr(0, 7);
    const int64_t ago = month_number(today) - month_number(date);
    add_month.bind(month, ago).run();
    const bool is_saturday = (date - Date()) % 7 == 2;
    const int64_t count = 23 + 12 * day / days + (is_saturday ? 14 : 0) + dice.below(9);
    for (int64_t n = 0; n < count; ++n) {
      const bool is_web = dice.percent(date.parts().month == 12 ? 24 : 12);
      const bool is_delivered = !is_web && ago < kDeliveryAppMonths && dice.percent(24 - 3 * ago);
      std::optional<int64_t> customer;
      if (is_web || (!is_delivered && dice.percent(45))) {
        const int64_t regulars = 1 + dice.below(customers_by(day, days));
        customer = 1 + dice.below(regulars);
      }
      const int64_t minute = 8 * 60 + (n * 600 + dice.below(600)) / count;
      const bool is_refunded = dice.percent(is_delivered ? 7 : 1);
      add_order
          .bind(++id, customer, fmt::format("{} {:02}:{:02}:00", text, minute / 60, minute % 60),
                std::string_view(is_web         ? "web"
                                 : is_delivered ? "delivery_app"
                                                : "counter"),
                std::string_view(is_refunded ? "refunded" : "completed"))
          .run();
      for (int64_t lines = 1 + dice.below(is_web ? 2 : 3); lines > 0; --lines) {
        const int64_t product = pick_product(dice, is_web, date.parts().month);
        add_line.bind(id, month, product, int64_t{dice.percent(20) ? 2 : 1}).run();
      }
    }
  }
}

// Differs from day to day, and between releases whose shops differ.
int64_t edition(Date today) {
  const std::string recipe =
      fmt::format("{}{}{}", today.to_string(), embedded_file("demo_data/shop/schema.sql"),
                  embedded_file("demo_data/shop/derive.sql"));
  return static_cast<int64_t>(std::hash<std::string>()(recipe) % INT32_MAX) + 1;
}

bool is_current(const fs::path& file, Date today) {
  try {
    return sqlite::Database(file, SQLITE_OPEN_READONLY).integer_of("PRAGMA user_version") ==
           edition(today);
  } catch (const sqlite::Failure&) {
    return false;
  }
}

void write_shop(const fs::path& file, Date today) {
  create_private_directories(file.parent_path());
  sqlite::Database database(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  database.execute("PRAGMA temp_store = MEMORY; BEGIN;" +
                   std::string(embedded_file("demo_data/shop/schema.sql")));
  Dice dice;
  add_customers(database, dice, first_day(today), today - first_day(today));
  add_orders(database, dice, first_day(today), today);
  database.execute(fmt::format("{} PRAGMA user_version = {}; COMMIT",
                               embedded_file("demo_data/shop/derive.sql"), edition(today)));
  const fs::path draft = fmt::format("{}.{}", file.string(), ::getpid());
  std::error_code failed;
  fs::remove(draft, failed);
  try {
    database.prepare("VACUUM INTO ?").bind(draft.string()).run();
    fs::rename(draft, file);
  } catch (const std::exception& error) {
    fs::remove(draft, failed);
    throw Error("Cannot write the demo's database {}: {}. Check DATA_DIR.", file.string(),
                error.what());
  }
}

}  // namespace

SqliteFile demo_shop(const fs::path& folder) {
  struct State {
    std::mutex mutex;
    std::optional<Date> checked;
  };
  const fs::path file = folder / "shop.sqlite";
  return {file, [file, state = std::make_shared<State>()](const Deadline& /*deadline*/) {
            const Date today = Date::today();
            const std::lock_guard lock(state->mutex);
            if (state->checked != today && !is_current(file, today)) write_shop(file, today);
            state->checked = today;
          }};
}

}  // namespace erp_bridge::sql
