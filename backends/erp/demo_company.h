#pragma once

#include <map>
#include <string>
#include <vector>

#include "backends/erp/demo_changes.h"

namespace erp_bridge::erp {

// The fixtures in demo_data/erp, in the order that Backend promises.
struct DemoCompany {
  static constexpr std::string_view kName = "Quillfeather Coffee Roasters";

  static constexpr int kGeneratedDaysToPay = 45;  // at most
  static constexpr double kPoundsPerEuro = 0.86;

  Date today;
  std::vector<Partner> partners;  // by id, from 1
  std::vector<Product> products;
  std::vector<Invoice> invoices;
  std::map<Id, Date> last_payments;  // by invoice
  Id created_after = 1000;           // invoices with a higher id were made by a write
  int64_t changes = 0;               // how many writes it shows
  size_t changes_hash = 0;

  // The fixtures count days back from `today`.
  static DemoCompany load(Date today);

  // Confirmed and not yet invoiced, each as the invoice it will become, due on the promised day.
  std::vector<Invoice> open_orders() const;

  // To try a size: adds partners to suit that many invoices, and drops the fixtures' own. Each
  // invoice is made when it is needed, with five lines; higher ids are later.
  void grow_for(int64_t invoice_count);
  Invoice generated_invoice(Id id, int64_t count) const;

  // Each throws Refusal if the record that it names does not exist.
  const Partner& partner(Id id) const;
  InvoicePreview preview(const NewInvoice& wanted) const;

  // Once, after any growing.
  void apply(const std::vector<DemoChange>& all);
};

}  // namespace erp_bridge::erp
