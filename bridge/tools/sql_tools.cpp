#include "bridge/tools/sql_tools.h"

#include "backends/common/text.h"
#include "backends/sql/demo_shop.h"
#include "backends/sql/overview.h"
#include "backends/sql/postgres/database.h"
#include "bridge/tools/make_tool.h"

namespace erp_bridge {
namespace {

// One of a sql::Result's rows.
struct EncodedRow {
  std::string_view json;
};

// One with its columns' names.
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

template <>
struct Codec<EncodedRow> {
  static void describe(JsonWriter& out, const Rules& /*rules*/, Direction /*direction*/) {
    out.key("type").string("array");
    out.key("items").raw(
        R"({"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"}]})");
  }
  static void write(JsonWriter& out, const EncodedRow& row) { out.raw(row.json); }
};

namespace {

struct Source {
  std::string name;
  std::unique_ptr<sql::Database> database;
  std::vector<std::string> allowed_tables;

  sql::Access access(const privacy::Policy& policy) const { return {policy, allowed_tables}; }

  sql::Access access(const Context& context) const {
    sql::Access rights = access(context.privacy);
    const Role* role = context.caller.role;
    if (role != nullptr && !role->grants_all_tables())
      rights.granted_tables = role->grants().tables;
    return rights;
  }
};

struct ListArgs {
  int64_t offset = 0;

  static void fields(auto&& field) {
    field("offset", &ListArgs::offset, "Tables to skip.", {.min = 0, .defaulted = true});
  }
};

struct TableList {
  int64_t total = 0;
  Page<sql::TableSummary> tables;

  static void fields(auto&& field) {
    field("total", &TableList::total, "How many there are, on all pages together.");
    field("tables", &TableList::tables, "By name.");
  }
};

struct DescribeArgs {
  std::string table;

  static void fields(auto&& field) {
    field("table", &DescribeArgs::table, "A name from list_tables.", {.max = 500});
  }
};

struct TableDescription : sql::TableDetails {
  std::vector<SampleRow> sample_rows;

  static void fields(auto&& field) {
    using S = TableDescription;
    field("name", &S::name, "");
    field("description", &S::description, "");
    field("columns", &S::columns, "");
    field("primary_key", &S::primary_key, "");
    field("foreign_keys", &S::foreign_keys, "");
    field("sample_rows", &S::sample_rows, "Up to three, without blocked columns.");
  }
};

struct QueryArgs {
  std::string sql;
  int64_t limit = 200;
  int64_t offset = 0;
  std::optional<std::string> source;

  static void fields(auto&& field) {
    field("sql", &QueryArgs::sql, "One SELECT, which may start with WITH.", {.max = 100'000});
    field("limit", &QueryArgs::limit, "Most rows to return.", {.min = 1, .defaulted = true});
    field("offset", &QueryArgs::offset, "Rows to skip. Use ORDER BY when you page.",
          {.min = 0, .max = 1'000'000'000, .defaulted = true});
    field("source", &QueryArgs::source, "Which database, if there are several.");
  }
};

struct QueryResult {
  std::unique_ptr<sql::Result> fetched;  // holds the rows' text
  std::vector<sql::ResultColumn> columns;
  Page<EncodedRow> rows;

  static void fields(auto&& field) {
    field("columns", &QueryResult::columns, "");
    field("rows", &QueryResult::rows, "A number that a double cannot hold exactly is a string.");
  }
};

std::vector<EncodedRow> rows_of(const sql::Result& result) {
  std::vector<EncodedRow> rows;
  rows.reserve(result.row_ends.size());
  for (size_t i = 0; i < result.row_ends.size(); ++i) rows.push_back({result.row(i)});
  return rows;
}

std::unique_ptr<sql::Result> run(Source& source, const Context& context, const sql::Query& query) {
  return std::make_unique<sql::Result>(
      source.database->run(query, source.access(context), context.deadline));
}

TableList list_tables(Source& source, const Context& context, const ListArgs& args) {
  auto [tables, total] = sql::list_tables(*source.database, source.access(context),
                                          context.deadline, args.offset, context.limits.max_rows);
  const bool more = !tables.empty() && args.offset + std::ssize(tables) < total;
  return {total, {std::move(tables), args.offset, more}};
}

TableDescription describe_table(Source& source, const Context& context, const DescribeArgs& args) {
  constexpr int64_t kSampleRows = 3;
  constexpr int64_t kSampleShare = 10;  // of a result's bytes
  const sql::Access access = source.access(context);
  TableDescription table{
      sql::describe_table(*source.database, access, context.deadline, args.table)};
  const auto sample =
      run(source, context,
          {.sql = table.sample_query,
           .limit = kSampleRows,
           .max_bytes = static_cast<size_t>(context.limits.max_bytes / kSampleShare)});
  for (const EncodedRow& row : rows_of(*sample)) {
    const JsonDocument values = JsonDocument::parse(row.json);
    JsonWriter out;
    out.begin_object();
    for (size_t i = 0; i < sample->columns.size(); ++i) {
      out.key(sample->columns[i].name).raw(values.root().at(i).dump());
    }
    table.sample_rows.push_back({out.end_object().take()});
  }
  return table;
}

QueryResult run_readonly_query(Source& source, const Context& context, const QueryArgs& args) {
  if (args.source && *args.source != source.name) {
    throw Refusal("There is no source '{}'; leave it out, or use '{}'.", excerpt(*args.source),
                  source.name);
  }
  QueryResult result{run(source, context,
                         {args.sql, context.page_size(args.limit), args.offset,
                          static_cast<size_t>(context.limits.max_bytes)})};
  result.columns = std::move(result.fetched->columns);
  result.rows = {rows_of(*result.fetched), args.offset, result.fetched->more};
  return result;
}

std::vector<Tool> tools(const std::shared_ptr<Source>& source, Timeout timeout) {
  const bool is_postgres = source->database->dialect() == sql::Dialect::kPostgres;
  return {
      make_tool({.name = "list_tables",
                 .title = "List database tables",
                 .description = "Lists the tables and views of the SQL database that can be read, "
                                "with their sizes. Start here.",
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
                     "Runs one SELECT in the {} dialect. Let SQL do the adding up, since results "
                     "come in pages. A masked column can be selected as it is, counted and tested "
                     "for NULL, but not filtered, joined, sorted or computed on; group by it only "
                     "together with its table's key.",
                     is_postgres ? "PostgreSQL" : "SQLite"),
                 .example =
                     R"({"sql":"SELECT channel, count(*) AS orders FROM orders GROUP BY channel"})",
                 .timeout = timeout},
                source, run_readonly_query),
  };
}

std::unique_ptr<sql::Database> database_for(const Settings& settings) {
  if (settings.demo) return sql::open_sqlite({sql::demo_shop(settings.state_dir())});
  if (settings.database_url.sqlite.empty()) return sql::open_postgres(settings.database_url);
  return sql::open_sqlite({{settings.database_url.sqlite}});
}

std::vector<Finding> diagnose(Source& source, const privacy::Policy& policy, Timeout timeout) {
  std::vector<Finding> findings = source.database->check(source.access(policy), Deadline(timeout));
  // Looking into every table of a large schema takes longer than one query may.
  constexpr Timeout kForAllTables{120};
  std::ranges::move(
      sql::protection_findings(*source.database, source.access(policy), Deadline(kForAllTables)),
      std::back_inserter(findings));
  return findings;
}

}  // namespace

std::optional<Family> sql_family(const Settings& settings) {
  if (!settings.demo && !settings.has_sql_source()) return std::nullopt;
  const auto source =
      std::make_shared<Source>(Source{"database", database_for(settings), settings.allowed_tables});
  const Timeout timeout{settings.query_timeout.value, "QUERY_TIMEOUT"};
  return Family{
      .name = "SQL database",
      .instructions =
          "For the SQL database use list_tables, then describe_table, then run_readonly_query.",
      .tools = tools(source, timeout),
      .diagnose = [=](const privacy::Policy& policy) { return diagnose(*source, policy, timeout); },
  };
}

}  // namespace erp_bridge
