#pragma once

#include <string>

namespace erp_bridge {

// One `name = value` of a settings file.
struct FileEntry {
  std::string name;
  std::string value;  // a list's items are joined with commas
  int line = 0;
  bool is_list = false;
};

}  // namespace erp_bridge
