#include "backends/erp/demo_backend.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::erp {
namespace {

template <class Row>
Slice<Row> slice_of(const std::vector<Row>& all, const Paging& paging, auto&& wanted) {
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
  return slice_of(company()->invoices, query,
                  [&](const Invoice& invoice) { return query.matches(invoice); });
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

std::string DemoBackend::describe(const Deadline& /*deadline*/) {
  return fmt::format("The built-in demo company, {}", DemoCompany::kName);
}

std::shared_ptr<const DemoCompany> DemoBackend::company() {
  const Date today = today_();
  const std::lock_guard lock(mutex_);
  if (!company_ || company_->today != today) {
    company_ = std::make_shared<const DemoCompany>(DemoCompany::load(today));
  }
  return company_;
}

}  // namespace erp_bridge::erp
