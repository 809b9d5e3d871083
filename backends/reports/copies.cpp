#include "backends/reports/copies.h"

#include <sqlite3.h>

#include <atomic>
#include <charconv>

#include "backends/common/text.h"
#include "backends/erp/mirror/exact_sum.h"
#include "backends/erp/protection.h"
#include "backends/sheets/protection.h"

namespace erp_bridge::reports {
namespace {

using privacy::Policy;
using privacy::Treatment;
using sheets::Kind;

std::optional<int64_t> whole_number(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string_view type_of(const sheets::Column& column, const sheets::Table& table,
                         const sheets::Grid& grid) {
  if (column.type == Kind::kBoolean) return "BOOLEAN";
  if (column.type != Kind::kNumber) return "TEXT";
  const bool has_fraction = std::ranges::any_of(table.lines, [&](uint32_t line) {
    const sheets::Cell* cell = grid.find(line, column.position);
    return cell != nullptr && cell->kind == Kind::kNumber && !whole_number(grid.text(*cell));
  });
  return has_fraction ? "REAL" : "INTEGER";
}

// Text among numbers is NULL, since SQL would add "5 kg" as 5 and average "n/a" as 0.
void bind_cell(sqlite::Statement& insert, int position, const sheets::Column& column,
               const sheets::Cell* cell, const sheets::Grid& grid) {
  if (cell == nullptr || (column.type == Kind::kNumber && cell->kind != Kind::kNumber)) {
    insert.bind_at(position, std::nullopt);
  } else if (column.type == Kind::kBoolean && cell->kind == Kind::kBoolean) {
    insert.bind_at(position, int64_t{grid.text(*cell) == "true" ? 1 : 0});
  } else if (column.type == Kind::kNumber) {
    double number = 0;
    std::from_chars(grid.text(*cell).begin(), grid.text(*cell).end(), number);
    insert.bind_at(position, number);
  } else {
    insert.bind_at(position, grid.text(*cell));
  }
}

// A setting may call the sheet by its own name or by its table's.
privacy::Decision decide(const Policy& policy, const sheets::Tab& tab,
                         const sheets::Column& column) {
  sheets::Tab known = tab;
  known.aliases.push_back(table_name_of(tab));
  return policy.decide(sheets::Protection(known, policy).subject(column));
}

const sheets::Table& table_in(const sheets::Sheet& sheet, const sheets::Tab& tab) {
  const sheets::Table* table = sheet.main_table();
  if (table == nullptr) throw Error("The sheet '{}' is empty.", tab.name);
  return *table;
}

}  // namespace

const erp::MirrorTable* mirror_table(std::string_view name) {
  const auto found = std::ranges::find(erp::mirror_tables(), name, &erp::MirrorTable::name);
  return found == erp::mirror_tables().end() ? nullptr : &*found;
}

sql::SqliteFile file_of(const erp::Snapshot& snapshot) {
  sql::SqliteFile file{.path = snapshot.file, .prepare = erp::install_exact_sum};
  for (const erp::MirrorTable& table : erp::mirror_tables()) {
    sql::DeclaredTable& declared = file.declared.emplace_back(
        sql::DeclaredTable{std::string(table.name), std::string(table.description)});
    for (const erp::MirrorColumn& column : table.columns) {
      const privacy::Column subject{table.name, column.name, column.data_class};
      declared.columns.push_back(
          {.description = std::string(column.description),
           .classification = {column.data_class, "of what the ERP keeps in it"},
           .decide = [subject](const Policy& policy) {
             return policy.decide(erp::deciding_column(subject, policy));
           }});
    }
  }
  return file;
}

std::string table_name_of(const sheets::Tab& tab) {
  std::string name(kSheetPrefix);
  for (const char c : fold(tab.name)) {
    if (is_alphanumeric(c) || !is_ascii(c)) {
      name += c;
    } else if (name.back() != '_') {
      name += '_';
    }
  }
  if (name.back() == '_' && name != kSheetPrefix) name.pop_back();
  return name;
}

std::string description_of(const sheets::Tab& tab) {
  return fmt::format("The spreadsheet {}.", tab.name);
}

sql::SqliteFile file_of(const sheets::Sheet& sheet, const sheets::Tab& tab,
                        const std::string& name) {
  static std::atomic<uint64_t> made = 0;
  const sheets::Table& table = table_in(sheet, tab);
  sql::SqliteFile file{.path = fmt::format("/sheet-{}", ++made),
                       .declared = {{name, description_of(tab)}},
                       .prepare = erp::install_exact_sum};
  std::vector<std::string> definitions;
  for (const sheets::Column& column : table.columns) {
    std::string shown = column.name;
    privacy::mask_free_text(shown);
    if (shown != column.name) shown += fmt::format(" {}", definitions.size() + 1);
    definitions.push_back(
        fmt::format("{} {}", sqlite::quote_name(shown), type_of(column, table, sheet.grid)));
    file.declared[0].columns.push_back(
        {.description = column.unit.empty() ? "" : "In " + column.unit + ".",
         .classification = column.classification,
         .decide = [tab, column](const Policy& policy) { return decide(policy, tab, column); }});
  }
  try {
    file.in_memory = std::make_shared<sqlite::Database>(
        fmt::format("file:{}?vfs=memdb", file.path.string()),
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI);
    sqlite::Database& database = *file.in_memory;
    database.execute(
        fmt::format("BEGIN; CREATE TABLE {} ({})", sqlite::quote_name(name), join(definitions)));
    sqlite::Statement insert =
        database.prepare(fmt::format("INSERT INTO {} VALUES ({})", sqlite::quote_name(name),
                                     join(std::vector<std::string_view>(definitions.size(), "?"))));
    for (const uint32_t line : table.lines) {
      insert.reset();
      for (int position = 1; const sheets::Column& column : table.columns) {
        bind_cell(insert, position++, column, sheet.grid.find(line, column.position), sheet.grid);
      }
      insert.run();
    }
    database.execute("COMMIT");
  } catch (const sqlite::Failure& failure) {
    throw Error("The sheet '{}' does not fit in a SQL table ({}); use sheets_read_range.", tab.name,
                sqlite3_errstr(failure.code));
  }
  return file;
}

std::vector<std::string> notes_on(const sheets::Sheet& sheet, const sheets::Tab& tab,
                                  const Policy& policy) {
  constexpr size_t kMostNotes = 16;
  const sheets::Table& table = table_in(sheet, tab);
  std::vector<std::string> notes = table.notes;
  if (!table.total_lines.empty()) notes.emplace_back("Its total rows are left out.");
  if (std::ranges::count(sheet.tables, false, &sheets::Table::is_preamble) > 1) {
    notes.push_back(fmt::format("Only its table in {} is here; sheets_read_range reads the others.",
                                table.area.to_string()));
  }
  for (const sheets::Column& column : table.columns) {
    if (decide(policy, tab, column).treatment != Treatment::kShown) continue;
    if (!column.problem.empty())
      throw Error("Cannot read the sheet '{}': {}", tab.name, column.problem);
    for (const std::string& note : column.notes) {
      notes.push_back(
          fmt::format("Column '{}' {}.{}", column.name, note,
                      column.type == Kind::kNumber ? " In SQL, any text in it is NULL." : ""));
    }
  }
  notes.resize(std::min(notes.size(), kMostNotes));
  for (std::string& note : notes) {
    note = fmt::format("{}: {}", tab.name, note);
    policy.scrub(note);
  }
  return notes;
}

}  // namespace erp_bridge::reports
