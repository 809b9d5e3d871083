#include "bridge/tools/report_tools.h"

#include "backends/common/currency.h"
#include "backends/common/embedded.h"
#include "backends/common/text.h"
#include "backends/erp/time_zone.h"
#include "backends/reports/customers.h"
#include "backends/reports/overdue.h"
#include "bridge/tools/make_tool.h"
#include "bridge/tools/report_prompts.h"
#include "bridge/tools/sql_query.h"

namespace erp_bridge {
namespace {

using reports::Basis;
using reports::Books;

struct Source {
  std::shared_ptr<reports::SqlSources> sql;
  std::optional<reports::Mapping> mapping;
  std::string time_zone;

  Books books(const Context& context) const {
    const reports::SqlSources::Parts& parts = sql->parts();
    const std::stop_token& stop = context.deadline.stop_token();
    sql::Access access = request_of(*sql, context).access;
    if (mapping) {
      const std::string currency = ascii_upper(mapping->currency);
      return {{parts.database,
               mapping->relations,
               {},
               {currency, timestamp_now()},
               currency_digits(currency),
               erp::day_in(time_zone, erp::now()),  // so the zone is a real one, and safe in SQL
               time_zone},
              built_in_reports(),
              access,
              Deadline(parts.for_query, stop)};
    }
    access.allowed_tables = {};  // it limits SQL from outside
    const erp::Snapshot snapshot = parts.mirror->ensure_fresh(context.deadline);
    return {{sql->database_of(snapshot),
             built_in_reports().erp_relations,
             snapshot,
             {snapshot.books.currency, snapshot.as_of},
             snapshot.books.digits(),
             snapshot.today()},
            built_in_reports(),
            access,
            Deadline(parts.for_query, stop)};
  }
};

template <int64_t Limit>
struct Paging {
  int64_t limit = Limit;
  int64_t offset = 0;

  static void fields(auto&& field) {
    field("limit", &Paging::limit, "Most rows to return.", {.min = 1, .defaulted = true});
    field("offset", &Paging::offset, "Rows to skip.",
          {.min = 0, .max = 1'000'000'000, .defaulted = true});
  }

  reports::Slice slice(const Context& context) const { return {offset, context.page_size(limit)}; }
};

// `Keys` names the count of all rows, and the page.
template <class Summary, class Item, const auto& Keys>
struct Paged : Summary {
  int64_t all_rows = 0;
  Page<Item> page;

  static Paged of(reports::Report<Summary, Item> report, int64_t offset) {
    const bool more = !report.rows.empty() && offset + std::ssize(report.rows) < report.total;
    return {std::move(report.summary), report.total, {std::move(report.rows), offset, more}};
  }

  static void fields(auto&& field) {
    Summary::fields(field);
    field(Keys[0], &Paged::all_rows, "How many there are, on all pages together.");
    field(Keys[1], &Paged::page, "");
  }
};

constexpr auto kSalesKeys = names("groups", "rows");
constexpr auto kCustomerKeys = names("total", "customers");
constexpr auto kOrderKeys = names("total", "orders");
constexpr auto kAgingKeys = names("partner_count", "partners");
using SalesResult = Paged<reports::SalesSummary, reports::SalesRow, kSalesKeys>;
using CustomerList = Paged<reports::CustomersSummary, reports::Customer, kCustomerKeys>;
using OrderList = Paged<reports::LateOrdersSummary, reports::LateOrder, kOrderKeys>;
using AgingResult = Paged<reports::AgingSummary, reports::Debtor, kAgingKeys>;

struct SalesArgs : reports::SalesQuery, Paging<200> {
  static void fields(auto&& field) {
    SalesQuery::fields(field);
    Paging::fields(field);
  }
};

struct FindArgs : Paging<10> {
  std::string query;
  std::optional<Basis> basis;

  static void fields(auto&& field) {
    field("query", &FindArgs::query, "A name or part of one, or a whole email address.",
          {.min = 1, .max = 200});
    field("basis", &FindArgs::basis, reports::kCustomerBasisHelp);
    Paging::fields(field);
  }
};

struct InactiveArgs : Paging<50> {
  int64_t days = 90;
  std::optional<Basis> basis;

  static void fields(auto&& field) {
    field("days", &InactiveArgs::days, "Least days since the last order.",
          {.min = 1, .max = 36'500, .defaulted = true});
    field("basis", &InactiveArgs::basis, reports::kCustomerBasisHelp);
    Paging::fields(field);
  }
};

struct AgingArgs : Paging<50> {
  std::optional<reports::Key> partner_id;

  static void fields(auto&& field) {
    field("partner_id", &AgingArgs::partner_id, "Only this customer; find_customer gives the id.");
    Paging::fields(field);
  }
};

SalesResult sales_summary(Source& source, const Context& context, const SalesArgs& args) {
  reports::parse_period(args.period, Date::today());  // a typo need not wait for the mirror
  Books books = source.books(context);
  return SalesResult::of(reports::sales_summary(books, args, args.slice(context)), args.offset);
}

CustomerList find_customer(Source& source, const Context& context, const FindArgs& args) {
  Books books = source.books(context);
  return CustomerList::of(
      reports::find_customers(books, args.query, args.basis, args.slice(context)), args.offset);
}

OrderList late_orders(Source& source, const Context& context, const Paging<50>& args) {
  Books books = source.books(context);
  return OrderList::of(reports::late_orders(books, args.slice(context)), args.offset);
}

CustomerList inactive_customers(Source& source, const Context& context, const InactiveArgs& args) {
  Books books = source.books(context);
  return CustomerList::of(reports::inactive_customers(books, static_cast<int>(args.days),
                                                      args.basis, args.slice(context)),
                          args.offset);
}

AgingResult receivables_aging(Source& source, const Context& context, const AgingArgs& args) {
  Books books = source.books(context);
  return AgingResult::of(reports::receivables_aging(books, args.partner_id, args.slice(context)),
                         args.offset);
}

std::vector<Tool> tools(const std::shared_ptr<Source>& source) {
  const Timeout timeout = source->sql->parts().for_copy;
  const View chart{"ui://erp-bridge/chart.html", "chart", "Sales or receivables as a bar chart.",
                   embedded_file("config/chart.html"), R"({"ui":{"prefersBorder":true}})"};
  const auto reads = [&](std::vector<std::string> tables) {
    if (source->mapping) tables.clear();
    return tables;
  };
  return {
      make_tool({.name = "get_sales_summary",
                 .title = "Sales for a period",
                 .description = "Gives revenue net of tax, orders and average order value for a "
                                "period, from every record. Group by customer or product for the "
                                "best ones, which come first, or by day or month for a trend.",
                 .example = R"({"period":"last_month","group_by":"category","compare":true})",
                 .timeout = timeout,
                 .view = chart},
                source, sales_summary),
      make_tool(
          {.name = "find_customer",
           .title = "Find a customer",
           .description = "Finds customers by name, despite typos, accents and word order, or "
                          "by a whole email address. Gives their ids, lifetime revenue and "
                          "last order, the best match first.",
           .example = R"({"query":"cafe"})",
           .timeout = timeout,
           .tables = reads({"erp_partners"})},
          source, find_customer),
      make_tool({.name = "late_orders",
                 .title = "Late deliveries",
                 .description = "Lists confirmed orders that are not fully delivered after their "
                                "promised date, the most overdue first.",
                 .timeout = timeout,
                 .tables = reads({"erp_orders", "erp_partners"})},
                source, late_orders),
      make_tool(
          {.name = "inactive_customers",
           .title = "Customers who stopped ordering",
           .description = "Lists customers who have bought before but not lately, by lifetime "
                          "revenue.",
           .example = R"({"days":60})",
           .timeout = timeout,
           .tables = reads({"erp_partners"})},
          source, inactive_customers),
      make_tool(
          {.name = "receivables_aging",
           .title = "Who owes what, and who pays late",
           .description = "Gives what customers owe by days overdue, in all and for each, with "
                          "how late each has paid on average. The most overdue comes first.",
           .timeout = timeout,
           .view = chart,
           .tables = reads({"erp_receivables", "erp_invoices", "erp_partners"})},
          source, receivables_aging),
  };
}

// A mapped database may have ids of text.
void widen_ids(Tool& tool) {
  const auto with_type = [](const std::function<std::string()>& schema, std::string_view type) {
    return [=] {
      return replace_all(schema(), reports::Key::kSchema, fmt::format(R"("type":{})", type));
    };
  };
  tool.input_schema = with_type(tool.input_schema, R"("string")");
  tool.output_schema = with_type(tool.output_schema, R"(["integer","string"])");
}

std::vector<Finding> diagnose(const Source& source, const privacy::Policy& policy) {
  if (!source.mapping) return {{Finding::Level::kNote, "They read the ERP's mirror."}};
  const Caller caller = local_caller();
  std::vector<Finding> findings;
  for (const auto& [name, relation] : source.mapping->relations) {
    try {
      source.books({caller, policy, Deadline({}), {}}).try_relation(name);
      findings.push_back({Finding::Level::kOk, fmt::format("The relation {} can be read.", name)});
    } catch (const Error& error) {
      findings.push_back(
          {Finding::Level::kProblem, fmt::format("The relation {}: {}", name, error.what())});
    }
  }
  return findings;
}

}  // namespace

bool reports_on_database(const Settings& settings) {
  return settings.report_mapping && !settings.demo;
}

std::optional<Family> report_family(const Settings& settings,
                                    const std::shared_ptr<reports::SqlSources>& sources) {
  const bool is_mapped = reports_on_database(settings);
  if (is_mapped && !sources->parts().database) {
    throw Error("report_mapping describes a database, so it needs DATABASE_URL.");
  }
  if (!is_mapped && !sources->parts().mirror) return std::nullopt;
  const auto source = std::make_shared<Source>(Source{
      sources, is_mapped ? settings.report_mapping : std::nullopt, settings.company_time_zone});
  Family family{
      .name = "Reports",
      .instructions =
          "For revenue, best customers or products and trends use get_sales_summary; for a "
          "customer by name, find_customer; for overdue deliveries, late_orders; for lapsed "
          "customers, inactive_customers; for debts and late payers, receivables_aging. They cover "
          "every record, so never add up listed records instead. glossary://business-terms "
          "defines their terms.",
      .tools = tools(source),
      .prompts = report_prompts()};
  family.diagnose = [source](const privacy::Policy& policy) { return diagnose(*source, policy); };
  if (is_mapped) std::ranges::for_each(family.tools, widen_ids);
  return family;
}

}  // namespace erp_bridge
