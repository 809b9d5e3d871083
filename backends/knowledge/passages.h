#pragma once

#include <string>
#include <vector>

#include "backends/knowledge/document.h"

namespace erp_bridge::knowledge {

inline constexpr size_t kLongestPassage = 3000;  // bytes

// What is ranked and returned: a section, or a part of a long one.
struct Passage {
  std::string heading;  // with those above it: "Leave policy > Sick leave"
  std::string text;
};

std::vector<Passage> passages_of(const Document& document);

}  // namespace erp_bridge::knowledge
