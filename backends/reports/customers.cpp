#include "backends/reports/customers.h"

#include "backends/common/text.h"
#include "backends/reports/name_match.h"

namespace erp_bridge::reports {
namespace {

Customer customer_in(const Row& row, const Books& books) {
  const auto last = row.date("last_order");
  return {row.key("id").value(),
          row.text("name"),
          row.text("city"),
          row.text("country"),
          books.money(row.number("revenue")),
          row.count("orders"),
          last,
          last ? std::optional<int64_t>(books.today() - *last) : std::nullopt};
}

// A contact's address finds its company.
std::vector<Key> with_email(Books& books, std::string_view address) {
  const sql::Result result =
      books.run_unmasked("customers_with_email", {{"address", {.text = ascii_lower(address)}}});
  std::vector<Key> keys;
  for (size_t i = 0; i < size_of(result); ++i) {
    const Row row(result, i);
    const auto key = row.key("parent_id") ? row.key("parent_id") : row.key("id");
    if (key && std::ranges::count(keys, key->text, &Key::text) == 0) keys.push_back(*key);
  }
  return keys;
}

std::vector<Key> with_name(Books& books, std::string_view typed) {
  const sql::Result result = books.run("customer_names");
  if (books.withholds("customers", "name") || result.columns.back().protection) {
    throw Refusal(
        "Customers' names are protected, so they cannot be searched. Give a whole email "
        "address instead.");
  }
  const NameMatcher matcher(typed);
  const std::string code = ascii_lower(typed);
  std::vector<std::pair<double, Key>> matches;
  bool has_names = false;
  for (size_t i = 0; i < size_of(result); ++i) {
    const Row row(result, i);
    const auto key = row.key("id");
    const auto name = row.text("name");
    if (!key || !name) continue;
    has_names = true;
    const double score = ascii_lower(key->text) == code ? 1 : matcher.score(*name);
    if (score > 0) matches.emplace_back(score, *key);
  }
  if (!has_names) throw Error("The source holds no customer's name, so there is none to search.");
  std::ranges::stable_sort(matches, std::greater(), &std::pair<double, Key>::first);
  std::vector<Key> keys;
  keys.reserve(matches.size());
  for (auto& [score, key] : matches) keys.push_back(std::move(key));
  return keys;
}

}  // namespace

Customers find_customers(Books& books, std::string_view typed, std::optional<Basis> basis,
                         Slice slice) {
  typed = trim(typed);
  const bool is_address =
      typed.find('@') != std::string_view::npos && typed.find(' ') == std::string_view::npos;
  const std::vector<Key> keys = is_address ? with_email(books, typed) : with_name(books, typed);
  Customers found{{books.heading(), books.choose(basis)}, std::ssize(keys)};
  for (size_t i = slice.begin(keys.size()); i < slice.end(keys.size()); ++i) {
    const sql::Result result = books.run("one_customer", {{"customer", books.parameter(keys[i])}});
    if (size_of(result) > 0) found.rows.push_back(customer_in(Row(result, 0), books));
  }
  return found;
}

Customers inactive_customers(Books& books, int days, std::optional<Basis> basis, Slice slice) {
  Customers found{{books.heading(), books.choose(basis)}};
  const sql::Result result =
      books.run("inactive_customers", {{"recent", sql::Parameter::of(books.today() - (days - 1))}});
  found.total = std::ssize(result.row_ends);
  for (size_t i = slice.begin(size_of(result)); i < slice.end(size_of(result)); ++i) {
    found.rows.push_back(customer_in(Row(result, i), books));
  }
  return found;
}

}  // namespace erp_bridge::reports
