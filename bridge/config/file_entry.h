#pragma once

#include <optional>
#include <string>

#include "bridge/config/yaml_structure.h"

namespace erp_bridge {

// One `name = value` of a settings file.
struct FileEntry {
  std::string name;
  std::string value;  // a plain list's items are joined with commas
  int line = 0;
  bool is_plain_list = false;
  std::optional<YamlStructure> structure;  // for any list or mapping
};

}  // namespace erp_bridge
