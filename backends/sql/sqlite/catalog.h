#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "backends/sql/schema.h"
#include "backends/sql/sqlite/connection.h"

namespace erp_bridge::sql::lite {

// The tables of one version of the files' schemas, shared by all connections. A table is looked
// into when it is first needed. Where files have tables of one name, the first file's counts.
class Catalog {
 public:
  explicit Catalog(Connection& connection);

  size_t fingerprint() const { return fingerprint_; }
  std::span<const TableEntry> entries() const { return entries_; }
  std::shared_ptr<const Table> find(std::string_view name, Connection& connection);
  // In a hurry, it estimates all but small tables.
  std::optional<RowCount> count_rows(const TableEntry& table, bool is_hurried,
                                     Connection& connection) const;

  // Samples are taken again after this.
  void note_new_data() { ++data_version_; }

  // Its position among the attached files.
  size_t file_of(const TableEntry& table) const { return slot_of(table).file; }

 private:
  struct Slot {
    size_t entry = 0;
    size_t file = 0;
    std::string definition;
    bool has_rowid = true;
    const DeclaredTable* declared = nullptr;
    // Guarded by mutex_:
    std::shared_ptr<const Table> table;
    uint64_t sampled_version = 0;
    std::chrono::steady_clock::time_point next_sampling;
  };

  void read_file(size_t file, Connection& connection);
  const Slot& slot_of(const TableEntry& table) const;
  Table read_table(const Slot& slot, const Table* before, Connection& connection) const;

  size_t fingerprint_;
  std::vector<TableEntry> entries_;
  std::map<std::string, Slot, std::less<>> slots_;  // by lower-case name
  std::atomic<uint64_t> data_version_ = 0;
  std::mutex mutex_;
};

}  // namespace erp_bridge::sql::lite
