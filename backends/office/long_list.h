#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "backends/common/deadline.h"
#include "backends/office/package.h"

namespace erp_bridge::office {

// An element with very many children of one name, such as a tab's rows.
struct LongList {
  std::string part;
  std::string_view name;
  std::string_view item;
};

// Visits the items as they are unpacked. A tree of a whole large tab would take ten times its
// text, and most of the time to read it. Throws Error.
void for_each_item(Package& package, const LongList& list, const Deadline& deadline,
                   const std::function<void(pugi::xml_node)>& visit);

}  // namespace erp_bridge::office
