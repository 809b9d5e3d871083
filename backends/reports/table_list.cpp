#include "backends/reports/table_list.h"

#include "backends/common/text.h"
#include "backends/reports/copies.h"

namespace erp_bridge::reports {
namespace {

constexpr Timeout kForCounts{0.5};
constexpr Timeout kForSheetNames{2};

// A mirror of any age gives a good enough count.
std::optional<erp::Snapshot> at_hand(erp::Mirror& mirror, const Request& request, AllTables& all) {
  try {
    if (auto snapshot = mirror.current()) return snapshot;
    return mirror.ensure_fresh(Deadline(kForCounts, request.stop));
  } catch (const Error& error) {
    all.notes.emplace_back(error.what());
    return std::nullopt;
  }
}

void add_erp_tables(SqlSources& sources, const Request& request, AllTables& all) {
  std::vector<const erp::MirrorTable*> readable;
  for (const erp::MirrorTable& table : erp::mirror_tables()) {
    if (denial_of_copy(std::string(table.name), request).empty()) readable.push_back(&table);
  }
  if (readable.empty()) return;
  const auto snapshot = at_hand(*sources.parts().mirror, request, all);
  std::vector<sql::TableSummary> counted;
  if (snapshot) {
    counted = sql::list_tables(*sources.database_of(*snapshot), request.access,
                               Deadline(sources.parts().for_query, request.stop), 0, INT64_MAX)
                  .tables;
    std::ranges::copy(snapshot->gaps(), std::back_inserter(all.notes));
  }
  for (const erp::MirrorTable* table : readable) {
    if (snapshot && snapshot->books.of(table->collection).missing) continue;
    const auto found = std::ranges::find(counted, table->name, &sql::TableSummary::name);
    all.tables.push_back(found != counted.end()
                             ? *found
                             : sql::TableSummary{.name = std::string(table->name),
                                                 .description = std::string(table->description)});
    all.tables.back().source = name_of(SourceName::kErp);
  }
}

// Counting reads the sheet, which for one without a version would spend Google's quota.
std::optional<int64_t> count_of(const SheetTable& table, const Deadline& leisure) {
  if (leisure.over() || table.tab.version.empty()) return std::nullopt;
  try {
    const auto sheet = table.library->sheet(table.tab, leisure);
    const sheets::Table* main = sheet->main_table();
    return main != nullptr ? std::ssize(main->lines) : 0;
  } catch (const Error&) {
    return std::nullopt;  // a query on it says why
  }
}

void add_sheets(const SqlSources& sources, const Request& request, AllTables& all) {
  std::vector<SheetTable> tables;
  for (const auto& library : sources.parts().libraries) {
    try {
      add_sheet_tables(tables, *library, request.access.policy,
                       Deadline(kForSheetNames, request.stop));
    } catch (const Error& error) {
      all.notes.emplace_back(error.what());
    }
  }
  const Deadline leisure(kForCounts, request.stop);
  for (const SheetTable& table : tables) {
    if (!denial_of_copy(table.name, request).empty()) continue;
    all.tables.push_back({.name = table.name,
                          .row_count = count_of(table, leisure),
                          .description = description_of(table.tab),
                          .source = std::string(name_of(SourceName::kSheets))});
  }
}

std::string text_of(const sql::TableDetails& table) {
  std::string text;
  for (const sql::ColumnSummary& column : table.columns) {
    if (column.protection == privacy::Treatment::kBlocked) continue;
    text += fmt::format("- {} {}{}{}{}\n", column.name, column.type,
                        std::ranges::count(table.primary_key, column.name) > 0 ? ", key" : "",
                        column.protection ? ", masked" : "",
                        column.description ? ": " + *column.description : "");
  }
  for (const sql::Reference& key : table.foreign_keys) {
    text += fmt::format("- ({}) refers to {} ({})\n", join(key.columns), key.table,
                        join(key.references));
  }
  return text;
}

std::string columns_of(const sql::TableSummary& table, SqlSources& sources, Request request) {
  if (table.source && !table.row_count) return "describe_table gives its columns.\n";
  std::string text;
  const auto describe = [&](sql::Database& database, const Deadline& deadline) {
    text = text_of(sql::describe_table(database, request.access, deadline, table.name));
  };
  try {
    const auto snapshot = table.source == name_of(SourceName::kErp)
                              ? sources.parts().mirror->current()
                              : std::nullopt;
    if (snapshot) {
      describe(*sources.database_of(*snapshot), Deadline(sources.parts().for_query, request.stop));
    } else {
      if (!table.source) request.source = SourceName::kDatabase;
      sources.use({table.name}, request, describe);
    }
  } catch (const Error& error) {
    text = fmt::format("{}\n", error.what());
  }
  return text;
}

}  // namespace

AllTables list_all_tables(SqlSources& sources, const Request& request, Slice slice) {
  const SqlSources::Parts& parts = sources.parts();
  AllTables all;
  if (parts.mirror) add_erp_tables(sources, request, all);
  if (request.may_read_sheets) add_sheets(sources, request, all);
  sql::TableSummaries own;
  try {
    if (parts.database) {
      own = sql::list_tables(*parts.database, request.access,
                             Deadline(parts.for_query, request.stop), slice.offset, slice.limit);
    }
  } catch (const Error& error) {
    if (all.tables.empty()) throw;
    all.notes.emplace_back(error.what());
  }
  const Slice rest{std::max<int64_t>(slice.offset - own.total, 0),
                   slice.limit - std::ssize(own.tables)};
  for (size_t i = rest.begin(all.tables.size()); i < rest.end(all.tables.size()); ++i) {
    own.tables.push_back(std::move(all.tables[i]));
  }
  return {std::move(own.tables), own.total + std::ssize(all.tables), std::move(all.notes)};
}

std::string schema_text(SqlSources& sources, const Request& request, size_t max_bytes) {
  constexpr int64_t kMostTables = 1000;
  const AllTables all = list_all_tables(sources, request, {0, kMostTables});
  const Deadline deadline(sources.parts().for_copy, request.stop);
  std::string text = "# Tables\n";
  for (const std::string& note : all.notes) text += fmt::format("\n{}\n", note);
  int64_t written = 0;
  for (const sql::TableSummary& table : all.tables) {
    if (text.size() >= max_bytes || deadline.over()) break;
    text += fmt::format("\n## {}\n{}\n{}", table.name, table.description,
                        columns_of(table, sources, request));
    ++written;
  }
  if (written < all.total)
    text += fmt::format("\nlist_tables gives {} more.\n", all.total - written);
  return text;
}

}  // namespace erp_bridge::reports
