#pragma once

#include <deque>

#include "backends/privacy/policy.h"
#include "backends/sql/schema.h"

namespace erp_bridge::sql {

// One caller's rights. Nothing that is worked out from them outlives the call.
struct Access {
  const privacy::Policy& policy;
  std::span<const std::string> allowed_tables;  // empty for all that are not hidden
  // If given, only these of them: what the caller's role grants.
  std::optional<std::span<const std::string>> granted_tables;
};

struct ExposedColumn {
  const Table* table = nullptr;
  const Column* column = nullptr;
  privacy::Decision decision;
  privacy::DataClass data_class = privacy::DataClass::kOrdinary;
  const ExposedColumn* origin = nullptr;  // the protected column that it is made from
  bool is_computed = false;               // from its origin, so that any hint would say too much
  // In a view, as Lineage has them: the table's column that it is, and from which mention.
  const ExposedColumn* base = nullptr;
  int occurrence = 0;

  bool is_protected() const { return decision.treatment != privacy::Treatment::kShown; }
  bool is_blocked() const { return decision.treatment == privacy::Treatment::kBlocked; }
  bool is_revealed() const { return !is_protected() && !decision.setting.empty(); }
  privacy::DataClass mask_style() const {
    return is_computed ? privacy::DataClass::kOrdinary : data_class;
  }
  std::string label() const { return table->label + "." + column->name; }
};

// What one caller may see of a table or view.
struct Exposure {
  std::shared_ptr<const Table> table;
  std::string denial;      // why it may not be read; completes "because …"
  bool is_hidden = false;  // as are the views made from it, unless ALLOWED_TABLES names them
  bool is_unsafe = false;  // masks would not protect it, nor any view made from it
  std::vector<ExposedColumn> columns;
  bool order_is_telling = false;  // its rows come sorted by a protected value

  bool has_protected_column() const;
  bool is_telling(const Index& index) const;
  const ExposedColumn* column(std::string_view key) const;
};

// Why the caller may not read a table, going by its name; empty if they may.
std::string denial_of(const TableEntry& table, const Access& access);

// Applies one caller's rights to the tables that one call touches.
class Exposer {
 public:
  Exposer(Schema& schema, const Access& access) : schema_(schema), access_(access) {}

  // Null if there is no such table. Valid while this lives.
  const Exposure* find(std::string_view schema, std::string_view name);
  const Exposure* find(const TableEntry& entry);

  // All that were asked for, and all that those are made from.
  const std::deque<Exposure>& touched() const { return touched_; }

  Schema& schema() const { return schema_; }
  const Access& access() const { return access_; }

 private:
  const Exposure& expose(std::shared_ptr<const Table> found);
  void follow_view(Exposure& view);

  Schema& schema_;
  const Access& access_;
  std::deque<Exposure> touched_;
};

}  // namespace erp_bridge::sql
