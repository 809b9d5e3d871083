#include "bridge/tools/sql_tools.h"

#include "backends/common/text.h"
#include "backends/reports/table_list.h"
#include "backends/sql/demo_shop.h"
#include "backends/sql/overview.h"
#include "backends/sql/postgres/database.h"
#include "bridge/tools/make_tool.h"
#include "bridge/tools/report_prompts.h"
#include "bridge/tools/sql_query.h"

namespace erp_bridge {
namespace {

// A row with its columns' names.
struct SampleRow {
  std::string json;
};

}  // namespace

template <>
struct Codec<SampleRow> {
  static void describe(JsonWriter& out, const Rules& /*rules*/, Direction /*direction*/) {
    out.key("type").string("object");
  }
  static void write(JsonWriter& out, const SampleRow& row) { out.raw(row.json); }
};

namespace {

using reports::SqlSources;

constexpr std::string_view kSourceHelp = "Needed only where two sources have a table of one name.";

struct ListArgs {
  int64_t offset = 0;

  static void fields(auto&& field) {
    field("offset", &ListArgs::offset, "Tables to skip.", {.min = 0, .defaulted = true});
  }
};

struct TableList {
  int64_t total = 0;
  std::optional<std::vector<std::string>> notes;
  Page<sql::TableSummary> tables;

  static void fields(auto&& field) {
    field("total", &TableList::total, "How many there are, on all pages together.");
    field("notes", &TableList::notes, "Sources that could not be listed in full.");
    field("tables", &TableList::tables, "The database's by name, then the ERP's and the sheets.");
  }
};

struct DescribeArgs {
  std::string table;
  std::optional<reports::SourceName> source;

  static void fields(auto&& field) {
    field("table", &DescribeArgs::table, "A name from list_tables.", {.max = 500});
    field("source", &DescribeArgs::source, kSourceHelp);
  }
};

struct TableDescription : sql::TableDetails, reports::Provenance {
  std::vector<SampleRow> sample_rows;

  static void fields(auto&& field) {
    using S = TableDescription;
    field("name", &S::name, "");
    field("description", &S::description, "");
    field("columns", &S::columns, "");
    field("primary_key", &S::primary_key, "");
    field("foreign_keys", &S::foreign_keys, "");
    field("sample_rows", &S::sample_rows, "Up to three, without blocked columns.");
    Provenance::fields(field);
  }
};

struct QueryArgs {
  std::string sql;
  int64_t limit = 200;
  int64_t offset = 0;
  std::optional<reports::SourceName> source;

  static void fields(auto&& field) {
    field("sql", &QueryArgs::sql, "One SELECT, which may start with WITH.", {.max = 100'000});
    field("limit", &QueryArgs::limit, "Most rows to return.", {.min = 1, .defaulted = true});
    field("offset", &QueryArgs::offset, "Rows to skip. Use ORDER BY when you page.",
          {.min = 0, .max = 1'000'000'000, .defaulted = true});
    field("source", &QueryArgs::source, kSourceHelp);
  }
};

TableList list_tables(SqlSources& sources, const Context& context, const ListArgs& args) {
  auto [tables, total, notes] = reports::list_all_tables(sources, request_of(sources, context),
                                                         {args.offset, context.limits.max_rows});
  const bool more = !tables.empty() && args.offset + std::ssize(tables) < total;
  return {total,
          notes.empty() ? std::nullopt : std::optional(std::move(notes)),
          {std::move(tables), args.offset, more}};
}

TableDescription describe_table(SqlSources& sources, const Context& context,
                                const DescribeArgs& args) {
  constexpr int64_t kSampleRows = 3;
  constexpr int64_t kSampleShare = 10;  // of a result's bytes
  const reports::Request request = request_of(sources, context, args.source);
  TableDescription table;
  sql::Result sample;
  const auto describe = [&](sql::Database& database, const Deadline& deadline) {
    table = {sql::describe_table(database, request.access, deadline, args.table)};
    sample =
        database.run({.sql = table.sample_query,
                      .limit = kSampleRows,
                      .max_bytes = static_cast<size_t>(context.limits.max_bytes / kSampleShare)},
                     request.access, deadline);
  };
  reports::Provenance provenance = sources.use({ascii_lower(trim(args.table))}, request, describe);
  static_cast<reports::Provenance&>(table) = std::move(provenance);
  for (size_t row = 0; row < sample.row_ends.size(); ++row) {
    const JsonDocument values = JsonDocument::parse(sample.row(row));
    JsonWriter out;
    out.begin_object();
    for (size_t i = 0; i < sample.columns.size(); ++i) {
      out.key(sample.columns[i].name).raw(values.root().at(i).dump());
    }
    table.sample_rows.push_back({out.end_object().take()});
  }
  return table;
}

QueryResult run_readonly_query(SqlSources& sources, const Context& context, const QueryArgs& args) {
  return run_query(sources, context, args.sql, args.source, {args.offset, args.limit}, {});
}

std::string dialects_of(const SqlSources::Parts& parts) {
  const bool has_copies = parts.mirror || !parts.libraries.empty();
  if (!parts.database || parts.database->dialect() == sql::Dialect::kSqlite) {
    return has_copies ? "the SQLite dialect. It may join any of the tables of list_tables, such "
                        "as erp_ tables with sheet_ tables"
                      : "the SQLite dialect";
  }
  return has_copies ? "the PostgreSQL dialect. The erp_ and sheet_ tables are apart: they take the "
                      "SQLite dialect, and join only with each other"
                    : "the PostgreSQL dialect";
}

std::vector<Tool> tools(const std::shared_ptr<SqlSources>& source, Timeout timeout) {
  return {
      make_tool(
          {.name = "list_tables",
           .title = "List database tables",
           .description = "Lists the tables and views that SQL can read, with their sizes: the "
                          "database's, the ERP's (erp_) and the spreadsheets (sheet_). Start here.",
           .timeout = timeout},
          source, list_tables),
      make_tool({.name = "describe_table",
                 .title = "Describe a table",
                 .description = "Gives a table's columns, which of them are protected, its keys "
                                "and three sample rows. Use it before writing a query.",
                 .example = R"({"table":"customers"})",
                 .timeout = timeout},
                source, describe_table),
      make_tool({.name = "run_readonly_query",
                 .title = "Run a read-only SQL query",
                 .description = fmt::format(
                     "Runs one SELECT in {}. Let SQL do the adding up, since results "
                     "come in pages. A masked column can be selected as it is, counted and tested "
                     "for NULL, but not filtered, joined, sorted or computed on; group by it only "
                     "together with its table's key.",
                     dialects_of(source->parts())),
                 .example =
                     R"({"sql":"SELECT channel, count(*) AS orders FROM orders GROUP BY channel"})",
                 .timeout = timeout},
                source, run_readonly_query),
  };
}

std::vector<Finding> diagnose(const SqlSources::Parts& parts, const privacy::Policy& policy) {
  if (!parts.database)
    return {{Finding::Level::kNote, "There is none, so SQL reads only erp_ and sheet_ tables."}};
  const sql::Access access{policy, parts.allowed_tables};
  std::vector<Finding> findings = parts.database->check(access, Deadline(parts.for_query));
  // Looking into every table of a large schema takes longer than one query may.
  constexpr Timeout kForAllTables{120};
  std::vector<std::string> own = parts.allowed_tables;
  std::erase_if(own, [&](const std::string& name) { return parts.may_be_copy(ascii_lower(name)); });
  if (own.empty() && !parts.allowed_tables.empty()) return findings;
  std::ranges::move(
      sql::protection_findings(*parts.database, {policy, own}, Deadline(kForAllTables)),
      std::back_inserter(findings));
  return findings;
}

ResourceProvider schema_resource(const std::shared_ptr<SqlSources>& sources) {
  return text_resource({"schema://shop", "schema", "The tables and columns that SQL can read."},
                       [sources](const Context& context) {
                         return reports::schema_text(*sources, request_of(*sources, context),
                                                     static_cast<size_t>(context.limits.max_bytes));
                       });
}

}  // namespace

std::shared_ptr<SqlSources> sql_sources(const Settings& settings,
                                        std::shared_ptr<erp::Mirror> mirror,
                                        sheets::Libraries libraries) {
  SqlSources::Parts parts{.mirror = std::move(mirror),
                          .libraries = std::move(libraries),
                          .allowed_tables = settings.allowed_tables,
                          .for_copy = {settings.request_timeout.value, "REQUEST_TIMEOUT"},
                          .for_query = {settings.query_timeout.value, "QUERY_TIMEOUT"}};
  if (settings.demo) {
    parts.file = sql::demo_shop(settings.state_dir());
  } else if (!settings.database_url.sqlite.empty()) {
    parts.file = {settings.database_url.sqlite};
  } else if (settings.has_sql_source()) {
    parts.database = sql::open_postgres(settings.database_url);
  }
  if (parts.file) parts.database = sql::open_sqlite({*parts.file});
  return std::make_shared<SqlSources>(std::move(parts));
}

std::optional<Family> sql_family(const Settings& settings,
                                 const std::shared_ptr<SqlSources>& sources) {
  const SqlSources::Parts& parts = sources->parts();
  if (!parts.database && !parts.mirror && parts.libraries.empty()) return std::nullopt;
  Family family{
      .name = "SQL database",
      .instructions =
          "For figures that no other tool gives, use list_tables, then "
          "describe_table, then run_readonly_query.",
      .tools = tools(sources, {settings.query_timeout.value, "QUERY_TIMEOUT"}),
      .resources = {schema_resource(sources)},
  };
  family.resources.back().tools = {"describe_table", "run_readonly_query"};
  family.diagnose = [=](const privacy::Policy& policy) {
    return diagnose(sources->parts(), policy);
  };
  return family;
}

}  // namespace erp_bridge
