#pragma once

#include <string_view>
#include <vector>

#include "bridge/config/file_entry.h"

namespace erp_bridge {

// Reads NAME=value lines, with optional `export`, quotes and comments. Nothing is expanded, and a
// backslash is special only before `"` or `\` inside double quotes.
// Throws Error with `file` and the line, and never quotes a value.
std::vector<FileEntry> parse_dotenv(std::string_view text, std::string_view file);

}  // namespace erp_bridge
