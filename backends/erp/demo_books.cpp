#include "backends/erp/demo_books.h"

#include <algorithm>

#include "backends/common/embedded.h"

namespace erp_bridge::erp {
namespace {

constexpr int kEuroDigits = 2;

double rate_of(const Document& document) {
  return document.currency == "GBP" ? DemoCompany::kPoundsPerEuro : 1;
}

Receivable receivable_of(const BookedInvoice& invoice) {
  return {invoice.id,       invoice.partner_id,
          invoice.id,       *invoice.date,
          invoice.due_date, divided(invoice.amount_due, rate_of(invoice), kEuroDigits)};
}

// Another release's fixtures must not pass for these.
size_t fixtures_hash() {
  size_t hash = 0;
  for (const char* name : {"partners", "products", "invoices", "open_orders"}) {
    hash ^=
        std::hash<std::string_view>()(embedded_file(fmt::format("demo_data/erp/{}.json", name)));
  }
  return hash;
}

}  // namespace

DemoBooks::DemoBooks(std::shared_ptr<const DemoCompany> company, int64_t generated)
    : company_(std::move(company)), generated_(generated) {
  for (const Partner& each : company_->partners) ids_of(Collection::kPartners).push_back(each.id);
  for (const Product& each : company_->products) ids_of(Collection::kProducts).push_back(each.id);
  for (Id id = 1; id <= generated_; ++id) index(company_->generated_invoice(id, generated_));
  for (const Invoice& each : company_->invoices) {
    index(each);
    fixtures_[each.id] = &each;
  }
  if (generated_ == 0) open_orders_ = company_->open_orders();
  for (const Invoice& each : open_orders_) {
    ids_of(Collection::kOrders).push_back(each.id);
    fixtures_[each.id] = &each;
  }
  for (std::vector<Id>& ids : ids_) std::ranges::sort(ids);
}

void DemoBooks::index(const Invoice& invoice) {
  if (!is_sale(invoice.kind)) return;
  ids_of(Collection::kInvoices).push_back(invoice.id);
  if (!is_credit(invoice.kind) && invoice.id <= company_->created_after) {
    ids_of(Collection::kOrders).push_back(invoice.id);
  }
  if (!invoice.amount_due.is_zero()) ids_of(Collection::kReceivables).push_back(invoice.id);
}

BookedInvoice DemoBooks::invoice(Id id) const {
  BookedInvoice booked = BookedInvoice::from(
      id <= generated_ ? company_->generated_invoice(id, generated_) : *fixtures_.at(id));
  booked.convert(rate_of(booked), kEuroDigits);
  if (booked.state == InvoiceState::kPaid) {
    booked.paid_date = generated_ > 0
                           ? *booked.date + static_cast<int>(id % DemoCompany::kGeneratedDaysToPay)
                           : company_->last_payments.at(id);
  }
  return booked;
}

// Goods are invoiced on the day they are delivered, a few days after the order.
Order DemoBooks::order(Id id) const {
  const BookedInvoice billed = invoice(id);
  Order order{Document(billed), OrderState::kConfirmed, Delivery::kPending};
  order.number = fmt::format("SO-{:04}", id);
  if (std::ranges::count(open_orders_, id, &Invoice::id) > 0) {
    order.promised_date = billed.due_date;
    if (id % 3 == 0) order.delivery = Delivery::kPartial;
    return order;
  }
  order.date = *billed.date - static_cast<int>(1 + id % 4 + (id % 11 == 0 ? 6 : 0));
  order.promised_date = *order.date + 7;
  if (billed.state == InvoiceState::kCancelled) order.state = OrderState::kCancelled;
  if (billed.counts()) {
    order.delivery = Delivery::kDelivered;
    order.delivered_date = billed.date;
  }
  return order;
}

Survey DemoBooks::survey(const SurveyQuery& query) const {
  Survey found{.identity = "demo",
               .company = std::string(DemoCompany::kName),
               .currency = "EUR",
               .cursor = fmt::format("{} {} {:x}", company_->today.to_string(), generated_,
                                     fixtures_hash() ^ company_->changes_hash)};
  for (const Collection each : kCollections) {
    found.of(each).count = std::ssize(ids_[static_cast<size_t>(each)]);
    if (query.cursor == found.cursor) found.of(each).changed.emplace();
  }
  return found;
}

std::vector<Id> DemoBooks::list_ids(const BatchQuery& query) const {
  const std::vector<Id>& all = ids_[static_cast<size_t>(query.collection)];
  std::vector<Id> wanted = query.ids.value_or(std::vector<Id>());
  std::ranges::sort(wanted);
  std::vector<Id> ids;
  for (auto id = std::ranges::upper_bound(all, query.after_id);
       id != all.end() && std::ssize(ids) < query.limit; ++id) {
    if (!query.ids || std::ranges::binary_search(wanted, *id)) ids.push_back(*id);
  }
  return ids;
}

Batch DemoBooks::read_batch(const BatchQuery& query) const {
  Batch batch;
  for (const Id id : list_ids(query)) {
    switch (query.collection) {
      case Collection::kPartners:
        batch.partners.push_back(company_->partners[static_cast<size_t>(id - 1)]);
        break;
      case Collection::kProducts:
        batch.products.push_back(*std::ranges::find(company_->products, id, &Product::id));
        break;
      case Collection::kInvoices: batch.invoices.push_back(invoice(id)); break;
      case Collection::kOrders: batch.orders.push_back(order(id)); break;
      case Collection::kReceivables: batch.receivables.push_back(receivable_of(invoice(id))); break;
    }
  }
  return batch;
}

}  // namespace erp_bridge::erp
