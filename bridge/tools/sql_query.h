#pragma once

// What run_readonly_query and the users' own tools share.

#include "backends/reports/rows.h"
#include "backends/reports/sql_sources.h"
#include "bridge/tools/page.h"
#include "bridge/tools/tool.h"

namespace erp_bridge {

// One of a sql::Result's rows.
struct EncodedRow {
  std::string_view json;
};

template <>
struct Codec<EncodedRow> {
  static void describe(JsonWriter& out, const Rules& /*rules*/, Direction /*direction*/) {
    out.key("type").string("array");
    out.key("items").begin_object().key("anyOf").raw(kCellTypes).end_object();
  }
  static void write(JsonWriter& out, const EncodedRow& row) { out.raw(row.json); }
};

struct QueryResult : reports::Provenance {
  std::unique_ptr<sql::Result> fetched;  // holds the rows' text
  std::vector<sql::ResultColumn> columns;
  Page<EncodedRow> rows;

  static void fields(auto&& field) {
    Provenance::fields(field);
    field("columns", &QueryResult::columns, "");
    field("rows", &QueryResult::rows, "A number that a double cannot hold exactly is a string.");
  }
};

reports::Request request_of(const reports::SqlSources& sources, const Context& context,
                            std::optional<reports::SourceName> source = {});

QueryResult run_query(reports::SqlSources& sources, const Context& context, std::string_view sql,
                      std::optional<reports::SourceName> source, reports::Slice slice,
                      const sql::NamedParameters& parameters);

}  // namespace erp_bridge
