#include "backends/erp/mirror/schema.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::erp {
namespace {

using privacy::DataClass;
using Columns = std::vector<MirrorColumn>;

constexpr MirrorColumn kId{"id", "INTEGER PRIMARY KEY", "The ERP's own id."};
constexpr MirrorColumn kPartnerId{"partner_id", "INTEGER REFERENCES erp_partners(id)",
                                  "The customer itself, not its contact."};
constexpr MirrorColumn kActive{"active", "INTEGER", "0 when archived."};

Columns document_columns(const Columns& own) {
  Columns columns = {
      kId,
      {"number", "TEXT", "A draft may have none."},
      {"reference", "TEXT", "The customer's reference."},
      kPartnerId,
      {"partner_name", "TEXT", "", DataClass::kCustomerName},
      {"date", "TEXT", "YYYY-MM-DD. A draft may have none."},
      {"currency", "TEXT", "ISO code of the amount_ columns. Never add across currencies."},
      {"amount_untaxed", "REAL", ""},
      {"amount_tax", "REAL", ""},
      {"amount_total", "REAL", ""},
      {"company_amount_untaxed", "REAL",
       "Revenue: net of tax, in the company's currency. NULL if draft or cancelled."},
      {"company_amount_total", "REAL", "The same, with tax."},
  };
  columns.insert(columns.end(), own.begin(), own.end());
  return columns;
}

Columns line_columns(const MirrorColumn& document) {
  return {
      document,
      {"position", "INTEGER", "From 1."},
      {"date", "TEXT", "The document's."},
      {"product_id", "INTEGER REFERENCES erp_products(id)", ""},
      {"description", "TEXT", ""},
      {"quantity", "REAL", "In the line's own unit."},
      {"unit_price", "REAL", "In the document's currency."},
      {"discount_percent", "REAL", ""},
      {"amount", "REAL", "Net of discount and tax, in the document's currency."},
      {"company_amount", "REAL",
       "Revenue: the amount in the company's currency. NULL if draft or cancelled."},
  };
}

MirrorTable partners() {
  return {"erp_partners",
          Collection::kPartners,
          "Customers, suppliers and their contacts.",
          {kId,
           {"name", "TEXT", "NULL for a contact or a member of staff.", DataClass::kCustomerName},
           {"contact_name", "TEXT", "Of a contact or a member of staff.", DataClass::kPersonName},
           {"is_person", "INTEGER", "1 for a contact or a member of staff."},
           {"parent_id", "INTEGER REFERENCES erp_partners(id)", "A contact's company."},
           {"email", "TEXT", "", DataClass::kEmail},
           {"phone", "TEXT", "", DataClass::kPhone},
           {"street", "TEXT", "", DataClass::kStreet},
           {"postal_code", "TEXT", "", DataClass::kStreet},
           {"city", "TEXT", ""},
           {"region", "TEXT", "The state or province, or else the country's code."},
           {"country", "TEXT", "ISO 3166 code, such as BE."},
           {"segment", "TEXT", "The customer's industry or category."},
           {"tax_id", "TEXT", "", DataClass::kTaxId},
           kActive}};
}

MirrorTable products() {
  return {"erp_products",
          Collection::kProducts,
          "Products and services, archived ones too.",
          {kId,
           {"sku", "TEXT", ""},
           {"name", "TEXT", ""},
           {"category", "TEXT", ""},
           {"price", "REAL", "List price of one unit."},
           {"currency", "TEXT", "Of the price."},
           {"unit", "TEXT", ""},
           kActive}};
}

MirrorTable invoices() {
  return {"erp_invoices",
          Collection::kInvoices,
          "Customer invoices and credit notes, which are negative. No supplier bills. Revenue is "
          "SUM(company_amount_untaxed).",
          document_columns({
              {"kind", "TEXT", "invoice or credit_note."},
              {"state", "TEXT", "draft, posted (not fully settled), paid or cancelled."},
              {"credited_in_full", "INTEGER", "1 when a credit note settled it, not a payment."},
              {"due_date", "TEXT", "Of the last instalment."},
              {"paid_date", "TEXT", "When it was fully settled."},
              {"amount_due", "REAL", "Still unpaid; 0 unless posted."},
          }),
          {"date, partner_id, kind, company_amount_untaxed",
           "partner_id, date, kind, company_amount_untaxed",
           "partner_id, paid_date, due_date, kind, credited_in_full"}};
}

MirrorTable orders() {
  return {"erp_orders",
          Collection::kOrders,
          "Sales orders and quotations. Confirmed sales are SUM(company_amount_untaxed).",
          document_columns({
              {"state", "TEXT", "draft (a quotation too), confirmed or cancelled."},
              {"delivery", "TEXT", "pending, partial or delivered; NULL if nothing is to ship."},
              {"promised_date", "TEXT", "When delivery was promised, or else planned."},
              {"delivered_date", "TEXT", "NULL until all is delivered."},
          }),
          {"date, partner_id, company_amount_untaxed", "partner_id, date, company_amount_untaxed",
           "delivery, promised_date"}};
}

MirrorTable receivables() {
  return {"erp_receivables",
          Collection::kReceivables,
          "What customers still owe, by instalment, with credits and payments not yet matched.",
          {kId,
           kPartnerId,
           {"invoice_id", "INTEGER REFERENCES erp_invoices(id)", "NULL if it is of no invoice."},
           {"date", "TEXT", "When it was booked."},
           {"due_date", "TEXT", "The booking date, where the ledger has none."},
           {"company_amount", "REAL", "Open, in the company's currency; a credit is negative."}},
          {"partner_id, due_date, company_amount"}};
}

}  // namespace

std::string MirrorTable::create_sql(std::string_view prefix) const {
  std::vector<std::string> parts;
  parts.reserve(columns.size() + 1);
  for (const MirrorColumn& column : columns) {
    parts.push_back(fmt::format("{} {}", column.name, column.type));
  }
  if (holds_lines()) parts.push_back(fmt::format("PRIMARY KEY ({}, position)", columns[0].name));
  return fmt::format("CREATE TABLE {}{} ({}){};", prefix, name, join(parts),
                     holds_lines() ? " WITHOUT ROWID" : "");
}

std::string MirrorTable::insert_sql(std::string_view prefix) const {
  return fmt::format("INSERT INTO {}{} VALUES ({})", prefix, name,
                     join(std::vector<std::string_view>(columns.size(), "?")));
}

std::string MirrorTable::index_sql() const {
  std::string sql;
  for (size_t i = 0; i < indexes.size(); ++i) {
    sql += fmt::format("CREATE INDEX {0}_{1} ON {0} ({2});", name, i + 1, indexes[i]);
  }
  return sql;
}

std::span<const MirrorTable> mirror_tables() {
  static const std::array tables = {
      partners(),
      products(),
      invoices(),
      MirrorTable{"erp_invoice_lines",
                  Collection::kInvoices,
                  "The lines of erp_invoices. They add up to its untaxed amounts.",
                  line_columns({"invoice_id", "INTEGER REFERENCES erp_invoices(id)", ""}),
                  {"product_id, date, company_amount"}},
      orders(),
      MirrorTable{"erp_order_lines",
                  Collection::kOrders,
                  "The lines of erp_orders. They add up to its untaxed amounts.",
                  line_columns({"order_id", "INTEGER REFERENCES erp_orders(id)", ""}),
                  {"product_id, date, company_amount"}},
      receivables(),
  };
  return tables;
}

std::span<const MirrorTable> tables_of(Collection collection) {
  const auto found =
      std::ranges::equal_range(mirror_tables(), collection, {}, &MirrorTable::collection);
  return {found.begin(), found.end()};
}

}  // namespace erp_bridge::erp
