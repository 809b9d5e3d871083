#include "backends/sql/sqlite/definition.h"

#include <sqlite3.h>

#include "backends/common/text.h"

namespace erp_bridge::sql::lite {

std::string description_in(std::string_view definition) {
  const std::string_view line = definition.substr(0, definition.find('\n'));
  const size_t dashes = line.find("--");
  const bool is_comment =
      dashes != std::string_view::npos && std::ranges::count(line.substr(0, dashes), '\'') % 2 == 0;
  return is_comment ? std::string(trim(line.substr(dashes + 2))) : "";
}

void read_definition(std::string_view definition, Table& table) {
  const std::vector<Token> all = tokenize(definition, Dialect::kSqlite);
  const auto as_in = [](Tokens tokens) {
    return find_outside(tokens, 0, [&](size_t i) { return tokens[i].is("as"); });
  };
  if (table.is_view) {
    table.query = text_of(Tokens(all).subspan(std::min(as_in(all) + 1, all.size())));
    return;
  }
  const size_t open = find_outside(all, 0, [&](size_t i) { return all[i].is('('); });
  if (open == all.size()) return;
  for (const Tokens part : split_at_commas(inside(all, open))) {
    const auto column = std::ranges::find(table.columns, part[0].name, &Column::key);
    if (column == table.columns.end()) continue;
    if (const size_t as = as_in(part); at(part, as + 1).is('(')) {
      column->formula = text_of(inside(part, as + 1));
    }
    const std::string_view after(part.back().end(), definition.data() + definition.size());
    const size_t next = after.find_first_not_of(", \t");
    if (after.substr(next).starts_with("--")) column->description = description_in(after);
  }
}

void read_view_sources(sqlite::Database& database, const std::string& name, Table& view) {
  const sqlite::Statement all = database.prepare("SELECT * FROM " + name);
  for (int i = 0; i < sqlite3_column_count(all.handle()); ++i) {
    // A recursive query, or json_each, is in none of the files.
    const char* schema = sqlite3_column_database_name(all.handle(), i);
    if (schema == nullptr || !name.starts_with(schema)) continue;
    view.view_sources.push_back({"", ascii_lower(sqlite3_column_table_name(all.handle(), i)),
                                 ascii_lower(sqlite3_column_origin_name(all.handle(), i)), i});
  }
}

}  // namespace erp_bridge::sql::lite
