#pragma once

#include "backends/erp/mirror/mirror.h"

namespace erp_bridge::erp {

// After a write: makes the mirror refresh before it next answers, in every process that shares its
// file. Does not throw, since the write stands either way.
void mark_stale(const Mirror& mirror);

}  // namespace erp_bridge::erp
