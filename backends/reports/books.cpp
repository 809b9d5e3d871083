#include "backends/reports/books.h"

#include "backends/common/text.h"
#include "backends/reports/mapping_check.h"
#include "backends/sql/refusals.h"

namespace erp_bridge::reports {
namespace {

using Need = RelationColumn::Need;

constexpr std::string_view kPrefix = "report_";
constexpr int64_t kMostRows = 1'000'000;
constexpr size_t kMostBytes = size_t{128} << 20;
constexpr int64_t kRowsCheckedEachTime = 500;
constexpr int64_t kRowsCheckedByDoctor = 20'000;

erp::Collection collection_of(std::string_view relation) {
  using enum erp::Collection;
  if (relation == "customers") return kPartners;
  if (relation == "products") return kProducts;
  if (relation == "receivables") return kReceivables;
  return relation.find("order") != std::string_view::npos ? kOrders : kInvoices;
}

}  // namespace

Books::Books(BooksSource source, const BuiltIn& built_in, sql::Access access, Deadline deadline)
    : source_(std::move(source)),
      built_in_(built_in),
      access_(access),
      deadline_(std::move(deadline)) {}

// A sum of doubles may fall a hair short of the half that it stands for.
Decimal Books::money(const std::optional<Decimal>& amount) const {
  constexpr int kTrustedPlaces = 6;
  return amount.value_or(Decimal()).rounded(kTrustedPlaces).rounded(source_.digits);
}

sql::Parameter Books::parameter(const Key& key) const {
  using enum sql::Parameter::Type;
  const bool is_typed_by_server = source_.database->dialect() == sql::Dialect::kPostgres;
  return {key.is_integer && !is_typed_by_server ? kInteger : kText, key.text};
}

bool Books::has_sales(Basis basis) {
  const bool by_orders = basis == Basis::kOrders;
  alias("sales", by_orders ? "orders" : "invoices");
  alias("sale_lines", by_orders ? "order_lines" : "invoice_lines");
  return size_of(run("any_sale")) > 0;
}

bool Books::has(const std::string& relation) const {
  return source_.snapshot ? !source_.snapshot->books.of(collection_of(relation)).missing
                          : source_.relations.contains(relation);
}

bool Books::follows_deliveries() const {
  return !source_.snapshot ||
         source_.snapshot->open().integer_of(
             "SELECT EXISTS (SELECT 1 FROM erp_orders WHERE delivery > '')") == 1;
}

std::optional<Books> Books::by_invoices() const try {
  Books copy = *this;
  if (!has("invoices") || !copy.has_sales(Basis::kInvoices)) return std::nullopt;
  return copy;
} catch (const Refusal&) {
  return std::nullopt;
}

Basis Books::choose(std::optional<Basis> basis) {
  if (!basis) {
    if (has("orders") && has_sales(Basis::kOrders)) return Basis::kOrders;
    const bool has_orders_alone = !source_.snapshot && has("orders") && !has("invoices");
    basis = has_orders_alone ? Basis::kOrders : Basis::kInvoices;
  }
  if (has_sales(*basis)) return *basis;
  throw Error("The source holds no {} at all, so this report cannot be made from them.",
              *basis == Basis::kOrders ? "confirmed orders" : "issued invoices");
}

const std::string& Books::target_of(const std::string& name) const {
  const auto found = aliases_.find(name);
  return found != aliases_.end() ? found->second : name;
}

void Books::collect(const std::string& sql, Parts& parts) const {
  for (const sql::Token& token : sql::tokenize(sql, sql::Dialect::kSqlite)) {
    if (!token.is_name() || !parts.words.insert(token.name).second) continue;
    if (!token.name.starts_with(kPrefix)) continue;
    const std::string name = token.name.substr(kPrefix.size());
    const auto query = built_in_.queries.find(target_of(name));
    if (query != built_in_.queries.end()) collect(query->second, parts);
    parts.names.push_back(name);
  }
}

void Books::require(const std::string& relation) const {
  if (!source_.relations.contains(relation)) {
    throw Error("This report needs the relation {}, which report_mapping does not have.", relation);
  }
  if (!source_.snapshot) return;
  source_.snapshot->require(collection_of(relation));
  if (relation == "undelivered_orders") source_.snapshot->require_deliveries();
}

void Books::check_values(const std::string& relation, int64_t rows) {
  const std::string columns = join(checked_columns(source_.relations.at(relation)));
  zoned_columns_[relation] = check_sample(
      relation,
      execute_unmasked(
          fmt::format("SELECT {} FROM {}{} LIMIT {}", columns, kPrefix, relation, rows), {}));
  // Sales are joined to these, so one repeat anywhere would count some twice.
  if (relation != "customers" && relation != "products") return;
  const std::string repeats =
      fmt::format("SELECT count(id) - count(DISTINCT id) AS repeats FROM {}{}", kPrefix, relation);
  if (Row(execute_unmasked(repeats, {}), 0).count("repeats") > 0) throw repeated_id(relation);
}

void Books::check_relations_of(const std::string& sql) {
  if (source_.snapshot) return;
  Parts parts;
  collect(sql, parts);
  for (const std::string& name : parts.names) {
    const std::string& relation = target_of(name);
    if (has(relation) && !zoned_columns_.contains(relation)) {
      check_values(relation, kRowsCheckedEachTime);
    }
  }
}

// PostgreSQL adds up a `real` with seven digits, and gives a moment the day of its own time zone.
std::string Books::expression_of(const std::string& relation, const std::string& column) const {
  const std::string& given = source_.relations.at(relation).columns.at(column);
  if (source_.database->dialect() != sql::Dialect::kPostgres) return given;
  if (column == "amount") return fmt::format("({}\n) * 1.0", given);
  const auto zoned = zoned_columns_.find(relation);
  if (source_.time_zone.empty() || zoned == zoned_columns_.end() ||
      !zoned->second.contains(column)) {
    return given;
  }
  return fmt::format("timezone('{}', CAST({}\n AS timestamptz))", source_.time_zone, given);
}

// With only the columns that are used, so that another being protected does no harm.
std::string Books::select_of(const std::string& relation,
                             const std::set<std::string>& words) const {
  require(relation);
  const Relation& mapped = source_.relations.at(relation);
  std::vector<std::string> columns;
  for (const RelationColumn& column : relation_columns()) {
    const std::string name(column.name);
    if (column.relation != relation || !words.contains(name)) continue;
    const bool is_mapped = mapped.columns.contains(name);
    if (!is_mapped && column.need == Need::kBySomeReports) {
      throw Error("This needs {}.{}, which report_mapping does not have.", relation, name);
    }
    const bool is_given = is_mapped && !withholds(relation, name);
    columns.push_back(fmt::format(
        "{}\n AS {}", is_given ? expression_of(relation, name) : column.fallback, name));
  }
  // Each part ends its line, since it may end in a comment.
  return fmt::format("SELECT {} FROM {}\n{}", join(columns), mapped.from,
                     mapped.where ? "WHERE " + *mapped.where : "");
}

std::string Books::compose(const std::string& sql) const {
  Parts parts;
  collect(sql, parts);
  std::vector<std::string> definitions;
  for (const std::string& name : parts.names) {
    const auto query = built_in_.queries.find(target_of(name));
    definitions.push_back(fmt::format("{}{} AS NOT MATERIALIZED ({}\n)", kPrefix, name,
                                      query != built_in_.queries.end()
                                          ? query->second
                                          : select_of(target_of(name), parts.words)));
  }
  return fmt::format("WITH {}\n{}", join(definitions), sql);
}

sql::Result Books::execute(const std::string& sql, const sql::NamedParameters& parameters,
                           const sql::Access& access) const {
  const sql::BoundSql bound =
      sql::bind_names(compose(sql), source_.database->dialect(), parameters);
  sql::Result result = source_.database->run({.sql = bound.sql,
                                              .limit = kMostRows,
                                              .max_bytes = kMostBytes,
                                              .parameters = bound.parameters},
                                             access, deadline_);
  if (result.more) {
    throw Refusal("The report has more than {} rows or {} MB; ask for less.", kMostRows,
                  kMostBytes >> 20);
  }
  return result;
}

// Returns whether it found one more.
bool Books::withhold_protected_labels(const std::string& sql) {
  Parts parts;
  collect(sql, parts);
  const size_t before = withheld_.size();
  for (const RelationColumn& column : relation_columns()) {
    if (column.need != Need::kLabel || !parts.words.contains(std::string(column.name)) ||
        std::ranges::count(parts.names, column.relation) == 0) {
      continue;
    }
    try {
      execute(fmt::format("SELECT {} FROM {}{} LIMIT 0", column.name, kPrefix, column.relation), {},
              access_);
    } catch (const sql::ProtectedColumn&) {
      withheld_.emplace(column.relation, column.name);
    }
  }
  return withheld_.size() > before;
}

sql::Result Books::run(const std::string& query, const sql::NamedParameters& parameters) {
  const std::string& sql = built_in_.queries.at(query);
  check_relations_of(sql);
  try {
    return execute(sql, parameters, access_);
  } catch (const sql::ProtectedColumn&) {
    if (!withhold_protected_labels(sql)) throw;
  }
  return execute(sql, parameters, access_);
}

sql::Result Books::execute_unmasked(const std::string& sql,
                                    const sql::NamedParameters& parameters) const {
  const privacy::Policy open({.mode = privacy::Mode::kOff});
  return execute(sql, parameters, {open, access_.allowed_tables, access_.granted_tables});
}

sql::Result Books::run_unmasked(const std::string& query, const sql::NamedParameters& parameters) {
  return execute_unmasked(built_in_.queries.at(query), parameters);
}

void Books::try_relation(const std::string& relation) {
  std::vector<std::string_view> columns;
  for (const auto& [name, expression] : source_.relations.at(relation).columns)
    columns.push_back(name);
  execute_unmasked(fmt::format("SELECT {} FROM {}{} LIMIT 0", join(columns), kPrefix, relation),
                   {});
  check_values(relation, kRowsCheckedByDoctor);
}

bool Books::withholds(std::string_view relation, std::string_view column) const {
  return withheld_.contains({relation, column});
}

}  // namespace erp_bridge::reports
