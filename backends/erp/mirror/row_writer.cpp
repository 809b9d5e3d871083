#include "backends/erp/mirror/row_writer.h"

#include "backends/erp/mirror/schema.h"

namespace erp_bridge::erp {
namespace {

double cell(const Decimal& amount) { return to_double(amount); }
std::string cell(Date date) { return date.to_string(); }
std::string_view cell(const std::string& text) { return text; }
int64_t cell(std::integral auto number) { return number; }
std::string_view cell(NamedEnum auto value) { return name_of(value); }
template <class T>
auto cell(const std::optional<T>& value) {
  return value ? std::optional(cell(*value)) : std::nullopt;
}

void insert(sqlite::Statement& statement, const auto&... values) {
  statement.bind(cell(values)...).run();
}

// What the lines leave over, such as cash rounding, becomes a line of its own.
void balance_lines(Document& document) {
  Decimal rest = document.amount_untaxed;
  for (const BookedLine& line : document.lines) rest += -line.amount;
  if (rest.is_zero() && !document.lines.empty()) return;
  if (rest.is_zero() && document.company_amount_untaxed.value_or(rest).is_zero()) return;
  document.lines.push_back({{.description = "Not itemised", .amount = rest}});
}

// Lines without a company amount take their share, and the last takes what rounding leaves.
void share_company_amount(Document& document, int digits) {
  Decimal rest = *document.company_amount_untaxed;
  const bool at_par = rest == document.amount_untaxed;
  const double rate = at_par || rest.is_zero() || document.amount_untaxed.is_zero()
                          ? 1
                          : to_double(document.amount_untaxed) / to_double(rest);
  for (BookedLine& line : document.lines) {
    if (!line.company_amount) {
      line.company_amount = at_par ? line.amount : divided(line.amount, rate, digits);
    }
    line.company_amount = line.company_amount->rounded(digits);
    rest += -*line.company_amount;
  }
  if (!document.lines.empty()) *document.lines.back().company_amount += rest;
}

void settle(Document& document, bool counts, const Survey& books) {
  if (!counts) {
    document.company_amount_untaxed = document.company_amount_total = std::nullopt;
    for (BookedLine& line : document.lines) line.company_amount.reset();
    balance_lines(document);
    return;
  }
  if (document.currency == books.currency) {
    document.company_amount_untaxed =
        document.company_amount_untaxed.value_or(document.amount_untaxed);
    document.company_amount_total = document.company_amount_total.value_or(document.amount_total);
  }
  if (!document.date || !document.company_amount_untaxed || !document.company_amount_total) {
    throw Error(
        "The ERP gives no {} for the invoice or order with id {}, so totals would be wrong; "
        "complete it there.",
        document.date ? "amount in the company's currency" : "date", document.id);
  }
  document.company_amount_untaxed = document.company_amount_untaxed->rounded(books.digits());
  document.company_amount_total = document.company_amount_total->rounded(books.digits());
  balance_lines(document);
  share_company_amount(document, books.digits());
}

}  // namespace

RowWriter::RowWriter(sqlite::Database& database, Collection collection, std::string_view prefix,
                     const Survey& books)
    : books_(books) {
  for (const MirrorTable& table : tables_of(collection)) {
    inserts_.push_back(database.prepare(table.insert_sql(prefix)));
    deletes_.push_back(database.prepare(
        fmt::format("DELETE FROM {}{} WHERE {} = ?", prefix, table.name, table.columns[0].name)));
  }
}

void RowWriter::add_document(Document& document, bool counts, const auto&... own) {
  settle(document, counts, books_);
  insert(inserts_[0], document.id, document.number, document.reference, document.partner_id,
         document.partner_name, document.date, document.currency, document.amount_untaxed,
         document.amount_tax, document.amount_total, document.company_amount_untaxed,
         document.company_amount_total, own...);
  int64_t position = 0;
  for (const BookedLine& line : document.lines) {
    insert(inserts_[1], document.id, ++position, document.date, line.product_id, line.description,
           line.quantity, line.unit_price, line.discount_percent, line.amount, line.company_amount);
  }
  rows_ += 1 + position;
}

int64_t RowWriter::add(Batch batch) {
  rows_ = std::ssize(batch.partners) + std::ssize(batch.products);
  for (const Partner& each : batch.partners) {
    insert(inserts_[0], each.id, each.is_person ? Text() : each.name,
           each.is_person ? each.name : Text(), each.is_person, each.parent_id, each.email,
           each.phone, each.street, each.postal_code, each.city,
           each.region ? each.region : each.country, each.country, each.segment, each.tax_id,
           each.active);
  }
  for (const Product& each : batch.products) {
    insert(inserts_[0], each.id, each.sku, each.name, each.category, each.price, each.currency,
           each.unit, !each.archived.value_or(false));
  }
  for (BookedInvoice& each : batch.invoices) {
    add_document(each, each.counts(), each.kind, each.state, each.credited_in_full.value_or(false),
                 each.due_date, each.state == InvoiceState::kPaid ? each.paid_date : std::nullopt,
                 each.state == InvoiceState::kPosted ? each.amount_due : Decimal());
  }
  for (Order& each : batch.orders) {
    const auto delivery = each.counts() ? each.delivery : std::nullopt;
    add_document(each, each.counts(), each.state, delivery, each.promised_date,
                 delivery == Delivery::kDelivered ? each.delivered_date : std::nullopt);
  }
  for (const Receivable& each : batch.receivables) {
    const Decimal open = each.company_amount.rounded(books_.digits());
    if (open.is_zero()) continue;
    insert(inserts_[0], each.id, each.partner_id, each.invoice_id, each.date,
           each.due_date.value_or(each.date), open);
    ++rows_;
  }
  return rows_;
}

void RowWriter::remove(Id id) {
  for (sqlite::Statement& statement : deletes_) statement.bind(id).run();
}

}  // namespace erp_bridge::erp
