#include "backends/erp/demo_company.h"

#include <algorithm>
#include <random>
#include <stdexcept>

#include "backends/common/codec.h"
#include "backends/common/currency.h"
#include "backends/common/embedded.h"

namespace erp_bridge::erp {
namespace {

struct LineFixture {
  Id product_id = 0;
  Decimal quantity;
  Decimal unit_price;

  static void fields(auto&& field) {
    field("product", &LineFixture::product_id, "");
    field("quantity", &LineFixture::quantity, "");
    field("price", &LineFixture::unit_price, "");
  }
};

struct PaymentFixture {
  int64_t days_ago = 0;
  Decimal amount;

  static void fields(auto&& field) {
    field("days_ago", &PaymentFixture::days_ago, "");
    field("amount", &PaymentFixture::amount, "");
  }
};

// An open order is written as a draft invoice, due on the promised day.
struct InvoiceFixture {
  Id id = 0;
  Text number;
  Text reference;
  InvoiceKind kind = InvoiceKind::kInvoice;
  InvoiceState state = InvoiceState::kPosted;  // becomes paid when the payments cover it
  std::optional<bool> credited_in_full;
  Id partner_id = 0;
  int64_t days_ago = 0;
  int64_t terms = 0;  // days to pay
  std::string currency = "EUR";
  Decimal tax_rate;
  std::vector<LineFixture> lines;
  std::vector<PaymentFixture> payments;

  static void fields(auto&& field) {
    using F = InvoiceFixture;
    field("id", &F::id, "");
    field("number", &F::number, "");
    field("reference", &F::reference, "");
    field("kind", &F::kind, "", {.defaulted = true});
    field("state", &F::state, "", {.defaulted = true});
    field("credited_in_full", &F::credited_in_full, "");
    field("partner", &F::partner_id, "");
    field("days_ago", &F::days_ago, "");
    field("terms", &F::terms, "");
    field("currency", &F::currency, "", {.defaulted = true});
    field("tax_rate", &F::tax_rate, "", {.defaulted = true});
    field("lines", &F::lines, "");
    field("payments", &F::payments, "", {.defaulted = true});
  }
};

template <class Record>
std::vector<Record> read_fixture(std::string_view path) {
  return decode<std::vector<Record>>(JsonDocument::parse(embedded_file(path)).root(),
                                     Input::kRecords);
}

template <class Record>
const Record& by_id(const std::vector<Record>& records, Id id) {
  const auto found = std::ranges::find(records, id, &Record::id);
  if (found == records.end()) throw std::logic_error("a demo invoice names a missing record");
  return *found;
}

Invoice invoice_of(InvoiceFixture fixture, const DemoCompany& company) {
  const int digits = currency_digits(fixture.currency);
  const Date date = company.today - static_cast<int>(fixture.days_ago);
  Invoice invoice{
      .id = fixture.id,
      .number = std::move(fixture.number),
      .reference = std::move(fixture.reference),
      .kind = fixture.kind,
      .state = fixture.state,
      .credited_in_full = fixture.credited_in_full,
      .partner_id = fixture.partner_id,
      .partner_name = company.partners.at(static_cast<size_t>(fixture.partner_id - 1)).name,
      .date = date,
      .due_date = date + static_cast<int>(fixture.terms),
      .currency = std::move(fixture.currency)};
  invoice.lines.reserve(fixture.lines.size());
  for (const LineFixture& line : fixture.lines) {
    invoice.lines.push_back({.product_id = line.product_id,
                             .description = by_id(company.products, line.product_id).name,
                             .quantity = line.quantity,
                             .unit_price = line.unit_price,
                             .amount = (line.quantity * line.unit_price).rounded(digits)});
    invoice.amount_untaxed += invoice.lines.back().amount;
  }
  invoice.amount_tax = (invoice.amount_untaxed * fixture.tax_rate).rounded(digits);
  invoice.amount_due = invoice.amount_total = invoice.amount_untaxed + invoice.amount_tax;
  for (const PaymentFixture& payment : fixture.payments) invoice.amount_due += -payment.amount;
  if (invoice.state == InvoiceState::kPosted && invoice.amount_due.is_zero()) {
    invoice.state = InvoiceState::kPaid;
  }
  if (invoice.due_date < company.today) invoice.amount_overdue = invoice.amount_due;
  invoice.finish(digits);
  return invoice;
}

// These two are the rules that scripts/generate_demo_erp.py made the fixtures by.
Decimal tax_rate(const Partner& customer, const Product& product) {
  if (customer.country != "BE") return {};
  const Text& category = product.category;
  const bool is_food = category == "Coffee" || category == "Tea" || category == "Pantry";
  return Decimal::parse(is_food ? "0.06" : "0.21").value();
}

Decimal in_pounds_of(const Decimal& euros) {
  const std::string text = euros.to_string();
  const auto places = static_cast<int>(text.size() - text.find('.') - 1);
  return (euros * Decimal::from_double(DemoCompany::kPoundsPerEuro).value()).rounded(places);
}

}  // namespace

DemoCompany DemoCompany::load(Date today) {
  DemoCompany company{today, read_fixture<Partner>("demo_data/erp/partners.json"),
                      read_fixture<Product>("demo_data/erp/products.json")};
  for (Product& product : company.products) {
    product.price = as_unit_price(product.price.value(), currency_digits(product.currency));
  }
  std::ranges::stable_sort(company.products, {}, &Product::name);

  auto fixtures = read_fixture<InvoiceFixture>("demo_data/erp/invoices.json");
  std::ranges::sort(fixtures, {}, [](const InvoiceFixture& fixture) {
    return std::pair(fixture.days_ago, -fixture.id);
  });
  company.invoices.reserve(fixtures.size());
  for (InvoiceFixture& fixture : fixtures) {
    if (!fixture.payments.empty()) {
      company.last_payments[fixture.id] =
          today - static_cast<int>(fixture.payments.back().days_ago);
    }
    company.invoices.push_back(invoice_of(std::move(fixture), company));
  }
  return company;
}

std::vector<Invoice> DemoCompany::open_orders() const {
  std::vector<Invoice> orders;
  for (InvoiceFixture& fixture : read_fixture<InvoiceFixture>("demo_data/erp/open_orders.json")) {
    orders.push_back(invoice_of(std::move(fixture), *this));
  }
  return orders;
}

Invoice DemoCompany::generated_invoice(Id id, int64_t count) const {
  constexpr int64_t kHistoryDays = 3 * 365;
  constexpr int kLines = 5;
  const uint64_t state = static_cast<uint64_t>(id) * 0x9E3779B97F4A7C15U;
  std::minstd_rand random(state >> 33);
  const auto below = [&](int64_t bound) { return static_cast<int64_t>(random()) % bound; };
  InvoiceFixture fixture{.id = id,
                         .partner_id = 1 + below(std::ssize(partners)),
                         .days_ago = (count - id) * kHistoryDays / count,
                         .terms = 30};
  if (id % 40 == 0) fixture.kind = InvoiceKind::kCreditNote;
  if (fixture.days_ago < 20 && id % 9 == 0) {
    fixture.state = InvoiceState::kDraft;
  } else {
    fixture.number = fmt::format("INV-{:07}", id);
    if (fixture.days_ago >= kGeneratedDaysToPay && below(50) > 0)
      fixture.state = InvoiceState::kPaid;
  }
  if (partners[static_cast<size_t>(fixture.partner_id - 1)].country == "GB")
    fixture.currency = "GBP";
  for (int line = 0; line < kLines; ++line) {
    const Product& product = products[static_cast<size_t>(below(std::ssize(products)))];
    const Decimal quantity(1 + below(12));
    fixture.lines.push_back(
        {product.id, is_credit(fixture.kind) ? -quantity : quantity, *product.price});
  }
  return invoice_of(std::move(fixture), *this);
}

void DemoCompany::grow_for(int64_t invoice_count) {
  constexpr int64_t kInvoicesEach = 40;
  const size_t own = partners.size();
  while (std::ssize(partners) < invoice_count / kInvoicesEach) {
    Partner branch = partners[partners.size() % own];
    branch.id = std::ssize(partners) + 1;
    branch.name = fmt::format("{} {}", *branch.name, partners.size() / own + 1);
    partners.push_back(std::move(branch));
  }
  invoices.clear();
  last_payments.clear();
  created_after = std::max(created_after, invoice_count);
}

const Partner& DemoCompany::partner(Id id) const {
  if (id < 1 || id > std::ssize(partners)) throw no_such_partner(id);
  return partners[static_cast<size_t>(id - 1)];
}

InvoicePreview DemoCompany::preview(const NewInvoice& wanted) const {
  const Partner& customer = partner(wanted.partner_id);
  const bool in_pounds = customer.country == "GB";
  InvoicePreview invoice;
  invoice.partner_id = customer.id;
  invoice.partner_name = customer.name;
  invoice.currency = in_pounds ? "GBP" : "EUR";
  const int digits = currency_digits(invoice.currency);
  for (const NewLine& line : wanted.lines) {
    const auto product = std::ranges::find(products, line.product_id, &Product::id);
    if (product == products.end()) throw no_such_product(line.product_id);
    const Decimal price =
        line.unit_price.value_or(in_pounds ? in_pounds_of(*product->price) : *product->price);
    const Decimal amount = (line.quantity * price).rounded(digits);
    invoice.lines.push_back({product->id, product->name, line.quantity, price, {}, amount});
    invoice.amount_untaxed += amount;
    invoice.amount_tax += amount * tax_rate(customer, *product);
  }
  invoice.amount_total = invoice.amount_untaxed + invoice.amount_tax.rounded(digits);
  invoice.finish(digits);
  return invoice;
}

void DemoCompany::apply(const std::vector<DemoChange>& all) {
  if (all.empty()) return;
  changes_hash = std::hash<std::string>()(encode(all));
  for (const DemoChange& change : all) {
    ++changes;
    if (change.partner) {
      Partner& changed = partners.at(static_cast<size_t>(change.partner->partner_id - 1));
      changed = change.partner->applied_to(changed);
    } else {
      Invoice& created = invoices.emplace_back(change.invoice.value());
      created.id = created_after + changes;
      created.finish(currency_digits(created.currency));
    }
  }
  for (Invoice& invoice : invoices) invoice.partner_name = partner(*invoice.partner_id).name;
  std::ranges::sort(invoices, std::greater(),
                    [](const Invoice& invoice) { return std::pair(invoice.date, invoice.id); });
}

}  // namespace erp_bridge::erp
