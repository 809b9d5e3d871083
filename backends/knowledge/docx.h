#pragma once

#include <string>

#include "backends/knowledge/document.h"

namespace erp_bridge::knowledge {

// The body and the notes of a Word file, with tracked changes accepted. Throws Error.
Document read_docx(std::string bytes);

}  // namespace erp_bridge::knowledge
