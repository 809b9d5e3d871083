#pragma once

// Values that reach the engine beside a query, never inside its text.

#include <map>

#include "backends/common/date.h"
#include "backends/common/fields.h"
#include "backends/sql/tokens.h"

namespace erp_bridge::sql {

struct Parameter {
  enum class Type { kText, kInteger, kNumber, kDate, kBoolean };

  Type type = Type::kText;
  std::optional<std::string> text;  // none for NULL; a boolean is 1 or 0

  static Parameter of(Date date) { return {Type::kDate, date.to_string()}; }
};

constexpr auto enum_names(Parameter::Type /*tag*/) {
  return names("text", "integer", "number", "date", "boolean");
}

using NamedParameters = std::map<std::string, Parameter>;

struct BoundSql {
  std::string sql;
  std::vector<Parameter> parameters;  // by position
};

// The names that stand after a lone colon, in lower case.
std::vector<std::string> parameter_names(std::string_view sql);

// Puts the engine's own placeholder in the place of each :name that has a value.
BoundSql bind_names(std::string_view sql, Dialect dialect, const NamedParameters& values);

}  // namespace erp_bridge::sql
