#pragma once

#include <list>
#include <set>

#include "backends/erp/mirror/mirror.h"
#include "backends/sheets/range_reader.h"
#include "backends/sql/sqlite/database.h"

namespace erp_bridge::reports {

enum class SourceName { kDatabase, kErp, kSheets };
constexpr auto enum_names(SourceName /*tag*/) { return names("database", "erp", "sheets"); }

struct Request {
  sql::Access access;
  bool may_read_erp = true;
  bool may_read_sheets = true;
  std::optional<SourceName> source;
  std::stop_token stop;
};

struct Provenance {
  std::optional<std::string> source;
  std::optional<std::string> as_of;
  std::optional<std::string> company_currency;
  std::optional<std::vector<std::string>> notes;

  static void fields(auto&& field) {
    field("source", &Provenance::source, "What answered, unless it was the database alone.");
    field("as_of", &Provenance::as_of, "Of the erp_ tables: all booked before it is included.");
    field("company_currency", &Provenance::company_currency, "Of their company_ amounts.");
    field("notes", &Provenance::notes, "What was left out, or needs care before figures are used.");
  }
};

// A sheet that the policy does not hide.
struct SheetTable {
  std::string name;
  sheets::Tab tab;
  sheets::Library* library = nullptr;
};

// All that SQL can read: the user's database, and copies of the ERP and the sheets. A call opens
// only those whose tables it names. Safe from any thread; methods throw Refusal or Error.
class SqlSources {
 public:
  struct Parts {
    std::shared_ptr<sql::Database> database;
    std::optional<sql::SqliteFile> file;  // the database's, if it is SQLite
    std::shared_ptr<erp::Mirror> mirror;
    sheets::Libraries libraries;
    std::vector<std::string> allowed_tables;
    Timeout for_copy;  // to bring one up to date
    Timeout for_query;

    bool may_be_copy(std::string_view table) const;
  };
  using Work = std::function<void(sql::Database&, const Deadline&)>;

  explicit SqlSources(Parts parts) : parts_(std::move(parts)) {}

  const Parts& parts() const { return parts_; }

  // Lends a database that has `tables`, which are in lower case.
  Provenance use(std::set<std::string> tables, const Request& request, const Work& work);

  // With no other table.
  std::shared_ptr<sql::Database> database_of(const erp::Snapshot& snapshot);

 private:
  struct SheetCopy {
    std::string name;
    std::weak_ptr<const sheets::Sheet> sheet;
    sql::SqliteFile file;
  };
  struct Combination {
    std::vector<std::filesystem::path> paths;
    std::shared_ptr<sql::Database> database;
  };

  std::vector<SheetTable> take_sheets(std::set<std::string>& tables, const Request& request,
                                      std::string& failures) const;
  sql::SqliteFile copy_of(const SheetTable& table, const Request& request,
                          std::vector<std::string>& notes);
  std::shared_ptr<sql::Database> combine(std::vector<sql::SqliteFile> files);

  const Parts parts_;
  std::mutex mutex_;  // guards the rest, in which the one last used comes first
  std::list<SheetCopy> copies_;
  std::list<Combination> combinations_;
};

// Where two sheets would have one name, the later gets a number after it.
void add_sheet_tables(std::vector<SheetTable>& tables, sheets::Library& library,
                      const privacy::Policy& policy, const Deadline& deadline);

// Why the caller may not read a copy's table; empty if they may.
std::string denial_of_copy(const std::string& table, const Request& request);

}  // namespace erp_bridge::reports
