#pragma once

// What a caller is told about a database's tables.

#include "backends/sql/database.h"

namespace erp_bridge::sql {

struct TableSummary {
  std::string name;
  std::optional<bool> is_view;
  std::optional<int64_t> row_count;
  std::optional<bool> row_count_is_estimate;
  std::string description;
  std::optional<std::string> source;

  static void fields(auto&& field) {
    using S = TableSummary;
    field("name", &S::name, "");
    field("is_view", &S::is_view, "");
    field("row_count", &S::row_count, "Left out for views.");
    field("row_count_is_estimate", &S::row_count_is_estimate, "Use count(*) for the exact figure.");
    field("description", &S::description, "");
    field("source", &S::source, "erp or sheets; left out for the database's own.");
  }
};

struct TableSummaries {
  std::vector<TableSummary> tables;
  int64_t total = 0;
};

struct ColumnSummary {
  std::string name;
  std::string type;
  bool nullable = true;
  std::optional<privacy::Treatment> protection;
  std::optional<std::string> description;

  static void fields(auto&& field) {
    using S = ColumnSummary;
    field("name", &S::name, "");
    field("type", &S::type, "");
    field("nullable", &S::nullable, "");
    field("protection", &S::protection,
          "masked: can be selected, counted and tested for NULL. blocked: cannot be named.");
    field("description", &S::description, "");
  }
};

struct Reference {
  std::vector<std::string> columns;
  std::string table;
  std::vector<std::string> references;

  static void fields(auto&& field) {
    field("columns", &Reference::columns, "");
    field("table", &Reference::table, "The table that they point to.");
    field("references", &Reference::references, "Its columns.");
  }
};

struct TableDetails {
  std::string name;
  std::string description;
  std::vector<ColumnSummary> columns;
  std::vector<std::string> primary_key;
  std::vector<Reference> foreign_keys;
  std::string sample_query;
};

// The tables that the caller may read, by name.
TableSummaries list_tables(Database& database, const Access& access, const Deadline& deadline,
                           int64_t offset, int64_t limit);

// `name` is as list_tables gives it, or as SQL would write it.
TableDetails describe_table(Database& database, const Access& access, const Deadline& deadline,
                            std::string_view name);

// For `doctor`: what is hidden or protected, and why.
std::vector<Finding> protection_findings(Database& database, const Access& access,
                                         const Deadline& deadline);

}  // namespace erp_bridge::sql
