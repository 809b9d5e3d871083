#include "backends/erp/demo_backend.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "backends/common/codec.h"
#include "backends/common/text.h"

namespace erp_bridge::erp {
namespace {

template <class Rows, class Row = std::ranges::range_value_t<Rows>>
Slice<Row> slice_of(const Rows& all, const Paging& paging, auto&& wanted) {
  Slice<Row> slice;
  for (const Row& row : all) {
    if (!wanted(row)) continue;
    if (slice.total >= paging.offset && std::ssize(slice.rows) < paging.limit) {
      slice.rows.push_back(row);
    }
    ++slice.total;
  }
  return slice;
}

bool contains(const Text& text, const std::string& folded_part) {
  return folded_part.empty() || (text && fold(*text).find(folded_part) != std::string::npos);
}

}  // namespace

Slice<Invoice> DemoBackend::list_invoices(const InvoiceQuery& query, const Deadline& /*deadline*/) {
  const auto loaded = company();
  const auto wanted = [&](const Invoice& invoice) { return query.matches(invoice); };
  if (generated_ == 0) return slice_of(loaded->invoices, query, wanted);
  const int64_t created = std::ssize(loaded->invoices);
  const auto nth_newest = [&](int n) {
    return n < created ? loaded->invoices[static_cast<size_t>(n)]
                       : loaded->generated_invoice(generated_ + created - n, generated_);
  };
  return slice_of(std::views::iota(0, static_cast<int>(generated_ + created)) |
                      std::views::transform(nth_newest),
                  query, wanted);
}

std::optional<Partner> DemoBackend::get_partner(Id id, const Deadline& /*deadline*/) {
  const auto loaded = company();
  const auto found = std::ranges::find(loaded->partners, id, &Partner::id);
  return found != loaded->partners.end() ? std::optional(*found) : std::nullopt;
}

Slice<Product> DemoBackend::search_products(const ProductQuery& query,
                                            const Deadline& /*deadline*/) {
  const std::string part = fold(query.query.value_or(""));
  const std::string category = fold(query.category.value_or(""));
  return slice_of(company()->products, query, [&](const Product& product) {
    return (contains(product.name, part) || contains(product.sku, part)) &&
           contains(product.category, category);
  });
}

Survey DemoBackend::survey(const SurveyQuery& query, const Deadline& /*deadline*/) {
  return books()->survey(query);
}

Batch DemoBackend::read_batch(const BatchQuery& query, const Deadline& /*deadline*/) {
  return books()->read_batch(query);
}

std::vector<Id> DemoBackend::list_ids(const BatchQuery& query, const Deadline& /*deadline*/) {
  return books()->list_ids(query);
}

InvoicePlan DemoBackend::plan_invoice(const NewInvoice& wanted, const Deadline& /*deadline*/) {
  return {company()->preview(wanted)};
}

PartnerPlan DemoBackend::plan_partner(const PartnerChange& change, const Deadline& /*deadline*/) {
  return {company()->partner(change.partner_id).id, encode(change)};
}

Invoice DemoBackend::create_invoice(const InvoicePlan& plan, const Deadline& /*deadline*/) {
  constexpr int kDaysToPay = 30;
  Invoice invoice = static_cast<const Invoice&>(plan.preview);
  invoice.date = today_();
  invoice.due_date = *invoice.date + kDaysToPay;
  invoice.id = company()->created_after + record({.invoice = invoice});
  return invoice;
}

Partner DemoBackend::update_partner(const PartnerPlan& plan, const Deadline& /*deadline*/) {
  record(
      {.partner = decode<PartnerChange>(JsonDocument::parse(plan.values).root(), Input::kRecords)});
  return company()->partner(plan.partner_id);
}

int64_t DemoBackend::record(const DemoChange& change) {
  const std::lock_guard lock(mutex_);
  return changes_.add(change);
}

std::string DemoBackend::describe(const Deadline& /*deadline*/) {
  return fmt::format("The built-in demo company, {}", DemoCompany::kName);
}

std::shared_ptr<const DemoCompany> DemoBackend::company() {
  const Date today = today_();
  const std::lock_guard lock(mutex_);
  if (!company_ || company_->today != today || company_->changes != changes_.count()) {
    auto loaded = std::make_shared<DemoCompany>(DemoCompany::load(today));
    if (generated_ > 0) loaded->grow_for(generated_);
    loaded->apply(changes_.all());
    company_ = std::move(loaded);
    books_.reset();
  }
  return company_;
}

std::shared_ptr<const DemoBooks> DemoBackend::books() {
  company();
  const std::lock_guard lock(mutex_);
  if (!books_) books_ = std::make_shared<const DemoBooks>(company_, generated_);
  return books_;
}

}  // namespace erp_bridge::erp
