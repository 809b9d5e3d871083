#pragma once

#include <string_view>
#include <vector>

#include "backends/knowledge/document.h"

namespace erp_bridge::knowledge {

inline constexpr size_t kLongestHeading = 300;  // bytes; a longer line is text, however marked

// Lines that start with # or are underlined, outside code blocks, and the front matter's title.
std::vector<Heading> markdown_headings(std::string_view text);

// For text without markup: its first line, and short lines that introduce a paragraph; failing
// those, its first sentence.
std::vector<Heading> apparent_headings(std::string_view text);

}  // namespace erp_bridge::knowledge
