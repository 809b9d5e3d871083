#include "bridge/access/scopes.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge {

constexpr auto kScopeNames = enum_names(Scope{});

Scopes Scopes::parse(std::string_view text) {
  Scopes scopes;
  for (const std::string_view word : split(text, ' ')) {
    const auto* found = std::ranges::find(kScopeNames, word);
    if (found != kScopeNames.end()) scopes.add(static_cast<Scope>(found - kScopeNames.begin()));
  }
  return scopes;
}

std::string Scopes::to_string() const {
  std::vector<std::string_view> held;
  for (size_t i = 0; i < kScopeNames.size(); ++i) {
    if (has(static_cast<Scope>(i))) held.push_back(kScopeNames[i]);
  }
  return join(held, " ");
}

}  // namespace erp_bridge
