#include "bridge/tools/sql_query.h"

#include "backends/sql/table_names.h"

namespace erp_bridge {
namespace {

std::set<std::string> tables_in(std::string_view sql, const reports::SqlSources::Parts& parts) {
  if (!parts.mirror && parts.libraries.empty()) return {};
  const auto dialect = parts.database ? parts.database->dialect() : sql::Dialect::kSqlite;
  return sql::table_names(sql::tokenize(sql, dialect));
}

}  // namespace

reports::Request request_of(const reports::SqlSources& sources, const Context& context,
                            std::optional<reports::SourceName> source) {
  reports::Request request{{context.privacy, sources.parts().allowed_tables},
                           context.caller.scopes.has(Scope::kErpRead),
                           context.caller.scopes.has(Scope::kSheetsRead),
                           source,
                           context.deadline.stop_token()};
  const Role* role = context.caller.role;
  if (role != nullptr && !role->grants_all_tables())
    request.access.granted_tables = role->grants().tables;
  return request;
}

QueryResult run_query(reports::SqlSources& sources, const Context& context, std::string_view sql,
                      std::optional<reports::SourceName> source, reports::Slice slice,
                      const sql::NamedParameters& parameters) {
  const reports::Request request = request_of(sources, context, source);
  auto fetched = std::make_unique<sql::Result>();
  const auto run = [&](sql::Database& database, const Deadline& deadline) {
    const sql::BoundSql bound = sql::bind_names(sql, database.dialect(), parameters);
    *fetched = database.run({bound.sql, context.page_size(slice.limit), slice.offset,
                             static_cast<size_t>(context.limits.max_bytes), bound.parameters},
                            request.access, deadline);
  };
  QueryResult result{sources.use(tables_in(sql, sources.parts()), request, run)};
  result.columns = std::move(fetched->columns);
  result.rows = {{}, slice.offset, fetched->more};
  result.rows.rows.reserve(fetched->row_ends.size());
  for (size_t i = 0; i < fetched->row_ends.size(); ++i)
    result.rows.rows.push_back({fetched->row(i)});
  result.fetched = std::move(fetched);
  return result;
}

}  // namespace erp_bridge
