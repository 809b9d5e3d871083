#pragma once

// The refusals that both engines give, each with why and what would work.

#include "backends/common/error.h"
#include "backends/sql/exposure.h"

namespace erp_bridge::sql {

// The tokens of `sql`, less any closing semicolons. Throws unless it is one statement that starts
// as a SELECT does; the engine's own parser decides the rest.
std::vector<Token> single_select(std::string_view sql, Dialect dialect);

// The query is sound, but the privacy policy stands in its way.
class ProtectedColumn : public Refusal {
 public:
  using Refusal::Refusal;
};

Refusal not_a_select(std::string_view what);
Refusal has_parameters();
Refusal reads_catalog();
Refusal forbidden_function(std::string_view name, const std::vector<std::string_view>& allowed);
Refusal denied_table(const Exposure& table);
Refusal unknown_table(std::string_view name, Exposer& exposer);
// Throws ProtectedColumn if that is why it is unknown.
Refusal unknown_column(std::string_view name, const Exposer& exposer);
ProtectedColumn blocked_column(const ExposedColumn& column);
ProtectedColumn masked_column(const ExposedColumn& column, std::string_view doing);

// An engine's words up to where they may start to quote a value.
std::string_view without_values(std::string_view message);

// The names that the bridge gives to its own things in SQL start with this.
inline constexpr std::string_view kReservedPrefix = "erp_bridge_";

}  // namespace erp_bridge::sql
