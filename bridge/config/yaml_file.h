#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bridge/config/file_entry.h"

namespace erp_bridge {

// Reads the top-level keys. Throws Error with `file` and the line.
std::vector<FileEntry> parse_yaml_settings(const std::string& text, std::string_view file);

}  // namespace erp_bridge
