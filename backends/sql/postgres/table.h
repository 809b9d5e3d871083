#pragma once

#include "backends/sql/postgres/connection.h"
#include "backends/sql/postgres/syntax.h"
#include "backends/sql/schema.h"

namespace erp_bridge::sql::pg {

// What was known of the schema no longer holds.
class SchemaChanged : public Error {
 public:
  SchemaChanged() : Error("The database's tables keep changing; try again.") {}
};

struct KnownTable : Table {
  std::string shape;  // of its columns, when they were classified
  std::chrono::steady_clock::time_point expiry;
};

// "schema"."name"
std::string qualified(const TableEntry& table);

// Classifies its columns. Throws SchemaChanged.
KnownTable read_table(const TableEntry& entry, const Table* before, const UnsafeNames& unsafe,
                      std::span<const TableEntry* const> descendants, Connection& connection,
                      const Deadline& deadline);

// Together, they show that the table is as it was when it was classified, and keep it so for the
// rest of the transaction. The second ends the transaction and throws SchemaChanged if it is not.
void add_proof(const KnownTable& table, Transaction& transaction);
void check_proof(const KnownTable& table, Transaction& transaction);

}  // namespace erp_bridge::sql::pg
