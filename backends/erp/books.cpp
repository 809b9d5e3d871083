#include "backends/erp/books.h"

#include <charconv>

#include "backends/common/currency.h"

namespace erp_bridge::erp {
namespace {

constexpr std::array kSurveyed = {&Survey::partners, &Survey::products, &Survey::invoices,
                                  &Survey::orders, &Survey::receivables};

}  // namespace

void Document::convert(double rate, int digits) {
  company_amount_untaxed = divided(amount_untaxed, rate, digits);
  company_amount_total = divided(amount_total, rate, digits);
}

BookedInvoice BookedInvoice::from(Invoice invoice) {
  BookedInvoice booked{{.id = invoice.id,
                        .number = std::move(invoice.number),
                        .reference = std::move(invoice.reference),
                        .partner_id = invoice.partner_id,
                        .partner_name = std::move(invoice.partner_name),
                        .date = invoice.date,
                        .currency = std::move(invoice.currency),
                        .amount_untaxed = invoice.amount_untaxed,
                        .amount_tax = invoice.amount_tax,
                        .amount_total = invoice.amount_total},
                       invoice.kind,
                       invoice.state,
                       invoice.credited_in_full,
                       invoice.due_date};
  booked.amount_due = invoice.amount_due;
  booked.lines.reserve(invoice.lines.size());
  for (InvoiceLine& line : invoice.lines) booked.lines.push_back({std::move(line)});
  return booked;
}

std::vector<Id> Batch::ids() const {
  std::vector<Id> all;
  fields([&](std::string_view, auto records, std::string_view, const Rules&) {
    for (const auto& record : this->*records) all.push_back(record.id);
  });
  return all;
}

CollectionSurvey& Survey::of(Collection collection) {
  return this->*kSurveyed[static_cast<size_t>(collection)];
}

const CollectionSurvey& Survey::of(Collection collection) const {
  return this->*kSurveyed[static_cast<size_t>(collection)];
}

int Survey::digits() const {
  return static_cast<int>(currency_digits.value_or(erp_bridge::currency_digits(currency)));
}

double to_double(const Decimal& value) {
  const std::string text = value.to_string();
  double result = 0;
  std::from_chars(text.data(), text.data() + text.size(), result);
  return result;
}

Decimal divided(const Decimal& amount, double rate, int digits) {
  const auto quotient = rate > 0 ? Decimal::from_double(to_double(amount) / rate) : std::nullopt;
  if (!quotient) throw BadValue("an exchange rate is not a positive number");
  // First without the noise of the division, which would decide an exact half.
  return quotient->rounded(digits + 6).rounded(digits);
}

}  // namespace erp_bridge::erp
