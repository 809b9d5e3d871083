#pragma once

#include <map>
#include <mutex>

#include "backends/sql/postgres/table.h"

namespace erp_bridge::sql::pg {

// All that a query can name, at one moment.
struct Listing {
  std::vector<TableEntry> tables;
  // By schema and name; and with an empty schema, for those on the search path.
  std::map<std::pair<std::string, std::string>, size_t> positions;
  std::multimap<size_t, size_t> parents;
  std::map<size_t, std::vector<const TableEntry*>> descendants;
  UnsafeNames unsafe;
  bool has_row_security = false;  // on any table
  // Of queries whose plans are kept:
  mutable Memo<const Syntax> syntaxes{64};
  mutable Memo<const std::string> small_pages{64};  // the statements that fetch them
  std::chrono::steady_clock::time_point expiry;
};

// What is known of one database, shared by all its connections. Each query proves that what it
// relied on still holds (see add_proof), so stale knowledge costs a retry and no more.
struct Catalog {
  std::mutex mutex;  // guards all below
  std::shared_ptr<const Listing> listing;
  std::map<int64_t, std::shared_ptr<const KnownTable>> tables;
  std::set<int64_t> stale;  // of those tables

  void note_change();
};

// The catalog as one call sees it.
class Session final : public Schema {
 public:
  Session(Catalog& catalog, Connection& connection, const Deadline& deadline);

  Dialect dialect() const override { return Dialect::kPostgres; }
  std::span<const TableEntry> list() override;
  std::shared_ptr<const Table> find(std::string_view schema, std::string_view name) override;
  std::vector<std::optional<RowCount>> count_rows(
      std::span<const TableEntry* const> tables) override;

  const Listing& listing() const { return *listing_; }
  Transaction begin(Planning planning = Planning::kAfresh) {
    return {connection_, deadline_, planning};
  }

 private:
  void reload();
  std::shared_ptr<const KnownTable> table_at(size_t position);

  Catalog& catalog_;
  Connection& connection_;
  const Deadline& deadline_;
  std::shared_ptr<const Listing> listing_;
  std::shared_ptr<const Listing> replaced_;  // callers may still point into it
  std::map<int64_t, std::shared_ptr<const KnownTable>> seen_;
  bool is_fresh_ = false;
};

}  // namespace erp_bridge::sql::pg
