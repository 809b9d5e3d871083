#pragma once

#include <set>

#include "backends/erp/mirror/mirror.h"
#include "backends/reports/mapping.h"
#include "backends/reports/rows.h"
#include "backends/sql/database.h"

namespace erp_bridge::reports {

enum class Basis { kOrders, kInvoices };
constexpr auto enum_names(Basis /*tag*/) { return names("orders", "invoices"); }

// In every report.
struct Heading {
  std::string currency;
  std::string as_of;

  static void fields(auto&& field) {
    field("currency", &Heading::currency, "Of every amount.");
    field("as_of", &Heading::as_of, "What was booked before this moment is included.");
  }
};

struct BooksSource {
  std::shared_ptr<sql::Database> database;
  const std::map<std::string, Relation>& relations;
  std::optional<erp::Snapshot> snapshot;  // if it is the ERP's mirror
  Heading heading;
  int digits = 2;
  Date today;
  std::string time_zone;  // of a mapped database's days; empty for its server's
};

// One call's view of the company's sales. Its queries pass the SQL guard with the caller's
// rights, as any other does. Methods throw Refusal or Error.
class Books {
 public:
  Books(BooksSource source, const BuiltIn& built_in, sql::Access access, Deadline deadline);

  const Heading& heading() const { return source_.heading; }
  Date today() const { return source_.today; }
  int digits() const { return source_.digits; }

  // Whether it is mapped, or the ERP gives it.
  bool has(const std::string& relation) const;

  // False if the ERP gives a delivery state for no order at all.
  bool follows_deliveries() const;

  // Rounded to the currency's digits; NULL is zero.
  Decimal money(const std::optional<Decimal>& amount) const;

  sql::Parameter parameter(const Key& key) const;

  // Makes report_sales and report_sale_lines those of the orders or the invoices. By default they
  // are the orders, if there are any.
  Basis choose(std::optional<Basis> basis);

  // A copy whose sales are the invoices. Empty if there are none that the caller may read.
  std::optional<Books> by_invoices() const;

  // From now on, report_`name` is the relation or query `target`.
  void alias(const std::string& name, std::string target) { aliases_[name] = std::move(target); }

  // All the rows of a query of config/reports.yaml.
  sql::Result run(const std::string& query, const sql::NamedParameters& parameters = {});

  // With nothing masked. What this gives must not reach the caller.
  sql::Result run_unmasked(const std::string& query, const sql::NamedParameters& parameters);

  // Throws if its mapping does not run, or gives values that would make a figure wrong.
  void try_relation(const std::string& relation);

  // Whether an earlier query had to do without this label.
  bool withholds(std::string_view relation, std::string_view column) const;

 private:
  struct Parts {
    std::vector<std::string> names;  // each after those that it reads
    std::set<std::string> words;
  };

  const std::string& target_of(const std::string& name) const;
  void collect(const std::string& sql, Parts& parts) const;
  void require(const std::string& relation) const;
  void check_values(const std::string& relation, int64_t rows);
  void check_relations_of(const std::string& sql);
  std::string expression_of(const std::string& relation, const std::string& column) const;
  std::string select_of(const std::string& relation, const std::set<std::string>& words) const;
  std::string compose(const std::string& sql) const;
  sql::Result execute_unmasked(const std::string& sql,
                               const sql::NamedParameters& parameters) const;
  sql::Result execute(const std::string& sql, const sql::NamedParameters& parameters,
                      const sql::Access& access) const;
  bool withhold_protected_labels(const std::string& sql);
  bool has_sales(Basis basis);

  BooksSource source_;
  const BuiltIn& built_in_;
  sql::Access access_;
  Deadline deadline_;
  std::map<std::string, std::string> aliases_;
  std::set<std::pair<std::string_view, std::string_view>> withheld_;
  std::map<std::string, std::set<std::string>> zoned_columns_;  // of each relation that was checked
};

}  // namespace erp_bridge::reports
