#pragma once

#include "backends/common/fields.h"

namespace erp_bridge::sheets {

enum class DecimalMark { kAuto, kPoint, kComma };
constexpr auto enum_names(DecimalMark /*tag*/) { return names("auto", "point", "comma"); }

}  // namespace erp_bridge::sheets
