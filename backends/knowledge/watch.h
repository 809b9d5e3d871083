#pragma once

#include <chrono>
#include <filesystem>

#include "backends/common/files.h"

namespace erp_bridge::knowledge {

// Tells whether folders may have changed, without looking at each file in them. The kernel reports
// a change before the call that made it returns, so the very next search sees it.
class Watch {
 public:
  Watch();

  // Before the folder is listed, so that nothing falls between. Not for the folders inside it.
  void add(const std::filesystem::path& folder);

  // Since the last restart().
  bool saw_change();
  void restart();

 private:
  Descriptor events_;
  bool changed_ = true;
  bool sees_everything_ = true;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace erp_bridge::knowledge
