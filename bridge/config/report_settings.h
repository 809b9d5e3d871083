#pragma once

#include <vector>

#include "backends/reports/mapping.h"
#include "backends/sql/parameters.h"

namespace erp_bridge {

class JsonView;

struct ToolParameter {
  sql::Parameter::Type type = sql::Parameter::Type::kText;
  std::string description;
  std::optional<std::string> default_value;
  bool optional = false;
  std::optional<int64_t> min;
  std::optional<int64_t> max;
  std::vector<std::string> choices;

  static void fields(auto&& field) {
    using S = ToolParameter;
    field("type", &S::type, "text, integer, number, date or boolean.");
    field("description", &S::description, "What the model should pass.", {.defaulted = true});
    field("default", &S::default_value, "Its value when it is left out.");
    field("optional", &S::optional, "It is NULL when left out.", {.defaulted = true});
    field("min", &S::min, "Least value, or length of text.");
    field("max", &S::max, "Greatest value, or length of text.");
    field("choices", &S::choices, "The only texts allowed.", {.defaulted = true});
  }

  void validate() const;

  // The argument `name`, or what stands for it when it is blank. Throws BadValue.
  sql::Parameter read(std::string_view name, JsonView given) const;
};

struct CustomTool {
  std::string description;
  std::string sql;
  std::map<std::string, ToolParameter> parameters;

  static void fields(auto&& field) {
    field("description", &CustomTool::description,
          "Tells the model what it gives, and when to use it.");
    field("sql", &CustomTool::sql, "One SELECT, with :name for each parameter.", {.max = 100'000});
    field("parameters", &CustomTool::parameters, "By name.", {.defaulted = true});
  }

  void validate() const;
};

using Glossary = std::map<std::string, std::string>;

struct ReportSettings {
  std::optional<reports::Mapping> report_mapping;
  std::map<std::string, CustomTool> custom_tools;
  Glossary glossary;

  static void fields(auto&& field) {
    using S = ReportSettings;
    field(
        "report_mapping", &S::report_mapping,
        "The currency and relations with which the reports read DATABASE_URL instead of the ERP.");
    field("custom_tools", &S::custom_tools, "By name: each one's description, sql and parameters.");
    field("glossary", &S::glossary, "Business terms and their meanings, beside the built-in ones.");
  }
};

// Both are parsed on first use.
const reports::BuiltIn& built_in_reports();
const Glossary& built_in_glossary();

}  // namespace erp_bridge
