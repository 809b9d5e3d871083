#pragma once

#include <string>

namespace erp_bridge {

// One line of `doctor`'s report. A problem's text gives the fix.
struct Finding {
  enum class Level { kNote, kOk, kWarning, kProblem };

  Level level = Level::kNote;
  std::string text;
};

}  // namespace erp_bridge
