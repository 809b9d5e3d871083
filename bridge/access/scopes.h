#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "backends/common/fields.h"

namespace erp_bridge {

// What a credential is good for, in OAuth's sense.
enum class Scope { kErpRead, kErpWrite, kSqlRead, kSheetsRead, kKbRead, kTasksRead, kTasksWrite };

constexpr auto enum_names(Scope /*tag*/) {
  return names("erp:read", "erp:write", "sql:read", "sheets:read", "kb:read", "tasks:read",
               "tasks:write");
}

class Scopes {
 public:
  constexpr Scopes(std::initializer_list<Scope> scopes = {}) {
    for (const Scope scope : scopes) add(scope);
  }

  // All but changing the ERP.
  static constexpr Scopes everyday() {
    return {Scope::kErpRead, Scope::kSqlRead, Scope::kSheetsRead, Scope::kKbRead,
            Scope::kTasksWrite};
  }
  static constexpr Scopes all() { return everyday().add(Scope::kErpWrite); }

  // From names with spaces between them. Other services' scopes are passed over.
  static Scopes parse(std::string_view text);

  // Writing implies reading.
  constexpr Scopes& add(Scope scope) {
    bits_ |= bit(scope);
    if (scope == Scope::kErpWrite) bits_ |= bit(Scope::kErpRead);
    if (scope == Scope::kTasksWrite) bits_ |= bit(Scope::kTasksRead);
    return *this;
  }

  constexpr bool has(Scope scope) const { return (bits_ & bit(scope)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  std::string to_string() const;

 private:
  static constexpr uint32_t bit(Scope scope) { return 1U << static_cast<unsigned>(scope); }

  uint32_t bits_ = 0;
};

}  // namespace erp_bridge
