#pragma once

#include <string>
#include <string_view>

namespace erp_bridge::knowledge {

// The text of a PDF, from the program pdftotext; it is cut off well past kMaxTextBytes. Throws
// Unavailable if that cannot be run, and Error if it fails or takes too long.
std::string read_pdf(std::string_view bytes);

}  // namespace erp_bridge::knowledge
