#pragma once

#include "backends/knowledge/index.h"

namespace erp_bridge::knowledge {

// Those of a term, or of two terms with a space between them where they stand side by side.
std::vector<Posting> postings_of(const std::string& phrase, Index& index, Analyzer& analyzer);

}  // namespace erp_bridge::knowledge
