#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "backends/common/error.h"

namespace erp_bridge::fuzz {

// Each target defines this. Any exception that leaves it is a finding.
void check(std::string_view input);

inline void require(bool holds, std::string_view property, std::string_view seen = {}) {
  if (!holds) throw std::logic_error(fmt::format("Not true: {}.\n{}", property, seen));
}

template <class Expected = Refusal>
auto unless_refused(auto&& work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Expected&) {
    return std::nullopt;
  }
}

}  // namespace erp_bridge::fuzz
