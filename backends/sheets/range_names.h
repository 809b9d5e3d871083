#pragma once

#include <optional>

#include "backends/sheets/source.h"

namespace erp_bridge::sheets {

struct Target {
  const Tab* tab = nullptr;
  Area area;
};

// What `range` means among one source's tabs: Tab, 'Tab'!A1:C9, a named range, or A1:C9 alone
// where there is only one file. Names ignore case and accents. Throws Refusal if it could mean
// several things, or its cells are miswritten.
std::optional<Target> resolve(std::string_view range, const std::vector<Tab>& tabs);

}  // namespace erp_bridge::sheets
