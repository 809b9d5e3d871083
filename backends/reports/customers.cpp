#include "backends/reports/customers.h"

#include <future>
#include <unordered_map>

#include "backends/common/text.h"
#include "backends/reports/name_match.h"

namespace erp_bridge::reports {
namespace {

Customer customer_in(const Row& row, const Books& books) {
  return {row.key("id").value(),
          row.text("name"),
          row.text("city"),
          row.text("country"),
          books.money(row.number("revenue")),
          row.count("orders"),
          row.date("last_order")};
}

// Orders alone would show a customer that is invoiced directly as one that never bought.
class Purchases {
 public:
  Purchases(Books& books, std::optional<Basis> wanted)
      : books_(books),
        basis_(books.choose(wanted)),
        invoices_(!wanted && basis_ == Basis::kOrders ? books.by_invoices() : std::nullopt) {}

  CustomersSummary summary() const { return {books_.heading(), basis_}; }

  // The customers that a query gives on either basis.
  std::vector<Customer> read(const std::string& query, const sql::NamedParameters& parameters) {
    std::future<std::vector<Customer>> invoiced;
    if (invoices_) {
      invoiced =
          std::async(std::launch::async, [&] { return read(*invoices_, query, parameters); });
    }
    std::vector<Customer> all = read(books_, query, parameters);
    if (invoices_) add_invoiced(all, invoiced.get());
    for (Customer& each : all) {
      if (each.last_order) each.days_since_last_order = books_.today() - *each.last_order;
    }
    return all;
  }

 private:
  static std::vector<Customer> read(Books& books, const std::string& query,
                                    const sql::NamedParameters& parameters) {
    const sql::Result result = books.run(query, parameters);
    std::vector<Customer> all;
    all.reserve(size_of(result));
    for (size_t i = 0; i < size_of(result); ++i) all.push_back(customer_in(Row(result, i), books));
    return all;
  }

  static void add_invoiced(std::vector<Customer>& all, std::vector<Customer> invoiced) {
    std::unordered_map<std::string, size_t> positions;
    for (size_t i = 0; i < all.size(); ++i) positions.emplace(all[i].id.text, i);
    for (Customer& billed : invoiced) {
      billed.basis = Basis::kInvoices;
      const auto position = positions.find(billed.id.text);
      if (position == positions.end()) {
        all.push_back(std::move(billed));
        continue;
      }
      Customer& ordered = all[position->second];
      const bool has_only_invoices = ordered.orders == 0 && billed.orders > 0;
      if (!has_only_invoices && billed.lifetime_revenue <= ordered.lifetime_revenue) continue;
      billed.last_order = std::max(billed.last_order, ordered.last_order);
      ordered = std::move(billed);
    }
  }

  Books& books_;
  Basis basis_;
  std::optional<Books> invoices_;
};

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
  Purchases purchases(books, basis);
  Customers found{purchases.summary(), std::ssize(keys)};
  for (const Key& key : slice.of(keys)) {
    std::ranges::move(purchases.read("one_customer", {{"customer", books.parameter(key)}}),
                      std::back_inserter(found.rows));
  }
  return found;
}

Customers inactive_customers(Books& books, int days, std::optional<Basis> basis, Slice slice) {
  Purchases purchases(books, basis);
  std::vector<Customer> all = purchases.read("buyers", {});
  std::erase_if(all, [&](const Customer& each) { return each.days_since_last_order < days; });
  std::ranges::stable_sort(all, std::greater(), &Customer::lifetime_revenue);
  return {purchases.summary(), std::ssize(all), slice.of(all)};
}

}  // namespace erp_bridge::reports
