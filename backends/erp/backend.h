#pragma once

#include <optional>
#include <string>

#include "backends/common/deadline.h"
#include "backends/erp/books.h"
#include "backends/erp/changes.h"

namespace erp_bridge::erp {

// An ERP, as one company in it. Every method may be called from many threads, returns by its
// deadline, and throws Error when the ERP fails; the next call then starts afresh.
// Records come back unmasked.
class Backend {
 public:
  virtual ~Backend() = default;

  // Newest first: undated drafts, then by date, then by id.
  virtual Slice<Invoice> list_invoices(const InvoiceQuery& query, const Deadline& deadline) = 0;

  // Empty if there is none with this id. Archived partners are found too.
  virtual std::optional<Partner> get_partner(Id id, const Deadline& deadline) = 0;

  // By name, then by id. Archived products are left out.
  virtual Slice<Product> search_products(const ProductQuery& query, const Deadline& deadline) = 0;

  // For the mirror. Invoices are the customers' only; archived records are included.
  virtual Survey survey(const SurveyQuery& query, const Deadline& deadline) = 0;
  virtual Batch read_batch(const BatchQuery& query, const Deadline& deadline) = 0;
  virtual std::vector<Id> list_ids(const BatchQuery& query, const Deadline& deadline) = 0;

  // These two only read. They throw Refusal for a change that the ERP is known not to take.
  virtual InvoicePlan plan_invoice(const NewInvoice& wanted, const Deadline& deadline) = 0;
  virtual PartnerPlan plan_partner(const PartnerChange& change, const Deadline& deadline) = 0;

  // These two send one write, and return the record as it then is. After a Refusal nothing has
  // changed, after ChangeNotRead it has, and after any other Error it may have.
  virtual Invoice create_invoice(const InvoicePlan& plan, const Deadline& deadline) = 0;
  virtual Partner update_partner(const PartnerPlan& plan, const Deadline& deadline) = 0;

  // What answers and as whom, for `doctor`. Logs in if it has to.
  virtual std::string describe(const Deadline& deadline) = 0;
};

// The methods' names, on the allowlist and in the generic dialect.
inline constexpr std::string_view kListInvoices = "invoices.list";
inline constexpr std::string_view kGetPartner = "partners.get";
inline constexpr std::string_view kSearchProducts = "products.search";
inline constexpr std::string_view kSurvey = "books.survey";
inline constexpr std::string_view kReadBatch = "books.read";
inline constexpr std::string_view kListIds = "books.ids";
inline constexpr std::string_view kPlanInvoice = "invoices.preview";
inline constexpr std::string_view kPlanPartner = "partners.preview";
inline constexpr std::string_view kCreateInvoice = "invoices.create";
inline constexpr std::string_view kUpdatePartner = "partners.update";

}  // namespace erp_bridge::erp
