#pragma once

// The relations that reports read, and how a source provides them.

#include <map>
#include <span>
#include <string>

#include "backends/common/fields.h"

namespace erp_bridge::reports {

struct RelationColumn {
  enum class Need {
    kAlways,
    kBySomeReports,
    kOptional,  // `fallback` stands in if it is not mapped
    kLabel,     // and also if the caller may not see it
  };

  std::string_view relation;
  std::string_view name;
  Need need = Need::kAlways;
  std::string_view fallback = "NULL";
};

std::span<const RelationColumn> relation_columns();

struct Relation {
  std::string from;
  std::optional<std::string> where;
  std::map<std::string, std::string> columns;

  static void fields(auto&& field) {
    field("from", &Relation::from, "A table, or a join, as after FROM.");
    field("where", &Relation::where, "Which of its rows count.");
    field("columns", &Relation::columns, "A SQL expression for each of the relation's columns.");
  }
};

struct Mapping {
  std::string currency;
  std::map<std::string, Relation> relations;

  static void fields(auto&& field) {
    field("currency", &Mapping::currency, "The ISO code of all amounts, such as EUR.");
    field("relations", &Mapping::relations, "By name: customers, orders and so on.");
  }

  void validate() const;
};

// The content of config/reports.yaml.
struct BuiltIn {
  std::map<std::string, Relation> erp_relations;
  std::map<std::string, std::string> queries;
};

}  // namespace erp_bridge::reports
