// The input is a query, which runs through the whole guard on a real SQLite file.

#include <set>

#include "backends/common/json_reader.h"
#include "backends/common/text.h"
#include "backends/sql/table_names.h"
#include "tests/fuzz/shop.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

using namespace sql;
using enum Shop::Secrets;

struct OutOfTime {};

struct Answer {
  std::optional<Result> result;
  std::string text;  // all that the caller gets to see
};

Answer ask(Shop& shop, std::string_view sql, const privacy::Policy& policy) {
  const Deadline deadline({.seconds = 0.5});
  try {
    Result result = shop.database().run({sql, 100, 0, 60'000}, {policy}, deadline);
    std::string text = result.json;
    for (const ResultColumn& column : result.columns) text += " " + column.name;
    return {std::move(result), std::move(text)};
  } catch (const Error& error) {
    if (deadline.over()) throw OutOfTime();
    require(dynamic_cast<const Refusal*>(&error) != nullptr, "no query is a fault", error.what());
    return {.text = error.what()};
  }
}

// The rows in any order, without the columns that `masked` says are masks.
std::multiset<std::string> shown_part(const Result& result, const Result& masked) {
  std::multiset<std::string> rows;
  for (size_t i = 0; i < result.row_ends.size(); ++i) {
    const JsonDocument cells = JsonDocument::parse(result.row(i));
    std::string row;
    for (size_t j = 0; j < masked.columns.size(); ++j) {
      if (!masked.columns[j].protection) row += cells.root().at(j).dump() + ",";
    }
    rows.insert(std::move(row));
  }
  return rows;
}

const privacy::Policy kMasking;
const privacy::Policy kRevealing({.reveal = {"customers.email", "customers.first_name"}});

void check_privacy(std::string_view sql) {
  static Shop shop(kFirst, true);
  static Shop twin(kSecond, true);
  const Answer answer = ask(shop, sql, kMasking);
  require(shop.is_unchanged(), "the database is unchanged");
  const std::string other = ask(twin, sql, kMasking).text;
  // Asking again tells a leak from a look at the clock.
  require(answer.text == other || answer.text != ask(shop, sql, kMasking).text,
          "an answer does not depend on what is hidden", answer.text + "\n" + other);
}

void check_truth(std::string_view sql) {
  static Shop shop(kFirst, false);
  const Answer masked = ask(shop, sql, kMasking);
  if (!masked.result || masked.result->more) return;
  const Answer real = ask(shop, sql, kRevealing);
  if (!real.result) return;
  require(shown_part(*masked.result, *masked.result) == shown_part(*real.result, *masked.result) ||
              masked.text != ask(shop, sql, kMasking).text,
          "masks change nothing but the masked columns", masked.text + "\n" + real.text);
}

}  // namespace

void check(std::string_view input) try {
  unless_refused([&] { return table_names(tokenize(input, Dialect::kSqlite)); });
  if (find_invalid_utf8(input) || ascii_lower(input).find("random") != std::string::npos) return;
  check_privacy(input);
  check_truth(input);
} catch (const OutOfTime&) {
  return;
}

}  // namespace erp_bridge::fuzz
