#include "backends/sheets/demo_source.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "backends/common/embedded.h"
#include "backends/common/error.h"
#include "backends/erp/demo_company.h"
#include "backends/sheets/csv.h"
#include "backends/sheets/written_number.h"

namespace erp_bridge::sheets {
namespace {

constexpr int kPastMonths = 12;

// Net sales in euros: by category, and then by month_number().
std::map<std::string, std::map<int, double>> net_sales(const erp::DemoCompany& company) {
  using enum erp::InvoiceKind;
  using enum erp::InvoiceState;
  std::map<std::string, std::map<int, double>> sales;
  for (const erp::Invoice& invoice : company.invoices) {
    const bool counts = (invoice.kind == kInvoice || invoice.kind == kCreditNote) &&
                        (invoice.state == kPosted || invoice.state == kPaid);
    if (!counts) continue;
    const double rate = invoice.currency == "GBP" ? erp::DemoCompany::kPoundsPerEuro : 1;
    for (const erp::InvoiceLine& line : invoice.lines) {
      const auto product = std::ranges::find(company.products, line.product_id, &erp::Product::id);
      sales[product->category.value()][month_number(*invoice.date)] +=
          to_double(line.amount.to_string()).value() / rate;
    }
  }
  return sales;
}

// The ERP's invoices move with the date, so fixed targets would drift away from them. A target
// lies between the month's sales and the average: good months beat it and bad ones miss it.
std::string sales_targets(Date today) {
  constexpr double kStep = 50;
  auto sales = net_sales(erp::DemoCompany::load(today));
  const int now = month_number(today);
  std::string csv = "month,category,target,currency\n";
  for (int month = now - kPastMonths; month <= now; ++month) {
    for (auto& [category, by_month] : sales) {
      double average = 0;
      for (int past = now - kPastMonths; past < now; ++past)
        average += by_month[past] / kPastMonths;
      const double target = month == now ? average : 0.65 * by_month[month] + 0.35 * average;
      csv += fmt::format("{}-{:02},{},{:.0f},EUR\n", month / 12, month % 12 + 1, category,
                         std::max(1.0, std::round(target / kStep)) * kStep);
    }
  }
  return csv;
}

class DemoSource : public Source {
 public:
  std::string place() const override { return "the demo"; }

  std::vector<Tab> list(const Deadline& /*deadline*/) override {
    std::vector<Tab> tabs = {{.name = "SalesTargets", .version = Date::today().to_string()}};
    for (const EmbeddedFile& file : embedded_files()) {
      if (!file.path.starts_with(kFolder)) continue;
      const std::filesystem::path path = file.path.substr(kFolder.size());
      tabs.push_back({.name = path.stem(), .file = path, .version = "built in"});
    }
    return tabs;
  }

  Grid read(const Tab& tab, const Deadline& /*deadline*/) override {
    if (tab.file.empty()) return read_csv(sales_targets(Date::today()));
    return read_csv(embedded_file(std::string(kFolder) + tab.file));
  }

 private:
  static constexpr std::string_view kFolder = "demo_data/sheets/";
};

}  // namespace

std::unique_ptr<Source> demo_source() { return std::make_unique<DemoSource>(); }

}  // namespace erp_bridge::sheets
