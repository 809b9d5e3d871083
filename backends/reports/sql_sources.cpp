#include "backends/reports/sql_sources.h"

#include "backends/common/text.h"
#include "backends/reports/copies.h"
#include "backends/sheets/protection.h"

namespace erp_bridge::reports {
namespace {

// SQLite attaches ten files at most.
constexpr size_t kMostSheets = 8;
constexpr size_t kKeptCombinations = 4;

bool is_sheet(std::string_view table) { return table.starts_with(kSheetPrefix); }

void check_readable(const std::string& table, const Request& request) {
  const std::string denial = denial_of_copy(table, request);
  if (!denial.empty()) throw Refusal("The table '{}' cannot be read, because {}.", table, denial);
}

std::vector<const erp::MirrorTable*> take_erp_tables(std::set<std::string>& tables,
                                                     const Request& request) {
  std::vector<const erp::MirrorTable*> taken;
  std::erase_if(tables, [&](const std::string& name) {
    const erp::MirrorTable* table = mirror_table(name);
    if (table == nullptr) return false;
    check_readable(name, request);
    taken.push_back(table);
    return true;
  });
  return taken;
}

Refusal no_such_source(SourceName name) {
  return Refusal("The source '{}' is not configured; leave `source` out.", name_of(name));
}

}  // namespace

std::string denial_of_copy(const std::string& table, const Request& request) {
  if (is_sheet(table) ? !request.may_read_sheets : !request.may_read_erp) {
    return fmt::format("your token lacks the scope {}:read", is_sheet(table) ? "sheets" : "erp");
  }
  return sql::denial_of({.schema = "main", .name = table}, request.access);
}

void add_sheet_tables(std::vector<SheetTable>& tables, sheets::Library& library,
                      const privacy::Policy& policy, const Deadline& deadline) {
  std::set<std::string> taken;
  for (const SheetTable& table : tables) taken.insert(table.name);
  for (sheets::Tab& tab : library.tabs(deadline)) {
    if (sheets::Protection(tab, policy).why_hidden()) continue;
    const std::string plain = table_name_of(tab);
    std::string name = plain;
    for (int number = 2; !taken.insert(name).second; ++number)
      name = fmt::format("{}_{}", plain, number);
    tables.push_back({std::move(name), std::move(tab), &library});
  }
}

bool SqlSources::Parts::may_be_copy(std::string_view table) const {
  return is_sheet(table) ? !libraries.empty() : mirror && mirror_table(table) != nullptr;
}

// A library is asked only while a sheet is still sought, and one that is down hides no other.
std::vector<SheetTable> SqlSources::take_sheets(std::set<std::string>& tables,
                                                const Request& request,
                                                std::string& failures) const {
  std::vector<SheetTable> known;
  std::vector<SheetTable> taken;
  for (const auto& library : parts_.libraries) {
    if (std::ranges::none_of(tables, is_sheet)) break;
    try {
      add_sheet_tables(known, *library, request.access.policy,
                       Deadline(parts_.for_copy, request.stop));
    } catch (const Error& error) {
      failures += fmt::format(" {}", error.what());
    }
    for (const SheetTable& table : known) {
      if (tables.erase(table.name) == 0) continue;
      check_readable(table.name, request);
      taken.push_back(table);
    }
  }
  if (taken.size() > kMostSheets) throw Refusal("A query can read {} sheets at most.", kMostSheets);
  return taken;
}

sql::SqliteFile SqlSources::copy_of(const SheetTable& table, const Request& request,
                                    std::vector<std::string>& notes) {
  const auto sheet = table.library->sheet(table.tab, Deadline(parts_.for_copy, request.stop));
  std::ranges::move(notes_on(*sheet, table.tab, request.access.policy), std::back_inserter(notes));
  std::unique_lock lock(mutex_);
  std::erase_if(copies_, [](const SheetCopy& copy) { return copy.sheet.expired(); });
  for (const SheetCopy& copy : copies_) {
    if (copy.name == table.name && copy.sheet.lock() == sheet) return copy.file;
  }
  lock.unlock();
  sql::SqliteFile file = file_of(*sheet, table.tab, table.name);
  lock.lock();
  copies_.push_front({table.name, sheet, file});
  return file;
}

std::shared_ptr<sql::Database> SqlSources::combine(std::vector<sql::SqliteFile> files) {
  std::vector<std::filesystem::path> paths(files.size());
  std::ranges::transform(files, paths.begin(), &sql::SqliteFile::path);
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find(combinations_, paths, &Combination::paths);
  if (known != combinations_.end()) {
    combinations_.splice(combinations_.begin(), combinations_, known);
  } else {
    combinations_.push_front({std::move(paths), sql::open_sqlite(std::move(files))});
    if (combinations_.size() > kKeptCombinations) combinations_.pop_back();
  }
  return combinations_.front().database;
}

std::shared_ptr<sql::Database> SqlSources::database_of(const erp::Snapshot& snapshot) {
  return combine({file_of(snapshot)});
}

Provenance SqlSources::use(std::set<std::string> tables, const Request& request, const Work& work) {
  const std::array is_configured = {parts_.database != nullptr, parts_.mirror != nullptr,
                                    !parts_.libraries.empty()};
  if (request.source && !is_configured[static_cast<size_t>(*request.source)]) {
    throw no_such_source(*request.source);
  }
  std::vector<const erp::MirrorTable*> from_erp;
  std::vector<SheetTable> from_sheets;
  std::string failures;
  if (request.source != SourceName::kDatabase) {
    if (parts_.mirror) from_erp = take_erp_tables(tables, request);
    from_sheets = take_sheets(tables, request, failures);
  }
  const bool has_copies = !from_erp.empty() || !from_sheets.empty();
  const bool is_for_database =
      request.source.value_or(SourceName::kDatabase) == SourceName::kDatabase;
  if (!has_copies && parts_.database && is_for_database) {
    try {
      work(*parts_.database, Deadline(parts_.for_query, request.stop));
      return {};
    } catch (const Refusal& refusal) {
      const bool may_mean_copy = std::ranges::any_of(tables, [&](const std::string& name) {
        return is_sheet(name) || (parts_.mirror && name.starts_with("erp_"));
      });
      if (!may_mean_copy || request.source) throw;
      throw Refusal("{} list_tables gives the erp_ and sheet_ tables.{}", refusal.what(), failures);
    }
  }
  if (!tables.empty() && !failures.empty() && is_sheet(*tables.rbegin()))
    throw Error("{}", trim(failures));
  if (!tables.empty() && !parts_.file) {
    throw Refusal(
        "There is no table '{}' among the erp_ and sheet_ tables, which list_tables gives.{}",
        excerpt(*tables.begin()),
        parts_.database ? " PostgreSQL is a separate source: query it by itself." : "");
  }

  Provenance provenance;
  std::vector<sql::SqliteFile> files;
  std::vector<std::string> notes;
  std::vector<std::string_view> used;
  if (!from_erp.empty()) {
    const erp::Snapshot snapshot =
        parts_.mirror->ensure_fresh(Deadline(parts_.for_copy, request.stop));
    for (const erp::MirrorTable* table : from_erp) {
      snapshot.require(table->collection);
      if (table->name == "erp_orders" && snapshot.books.deliveries_missing) {
        notes.emplace_back("The ERP does not track deliveries, so their columns are NULL.");
      }
    }
    provenance.as_of = snapshot.as_of;
    provenance.company_currency = snapshot.books.currency;
    files.push_back(file_of(snapshot));
    used.push_back(name_of(SourceName::kErp));
  }
  for (const SheetTable& table : from_sheets) files.push_back(copy_of(table, request, notes));
  if (!from_sheets.empty()) used.push_back(name_of(SourceName::kSheets));
  if (!tables.empty() && parts_.file) {
    files.push_back(*parts_.file);
    used.push_back(name_of(SourceName::kDatabase));
  }
  work(*combine(std::move(files)), Deadline(parts_.for_query, request.stop));
  if (!used.empty()) provenance.source = join(used);
  if (!notes.empty()) provenance.notes = std::move(notes);
  return provenance;
}

}  // namespace erp_bridge::reports
