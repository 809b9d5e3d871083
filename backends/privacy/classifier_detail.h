#pragma once

#include "backends/privacy/classifier.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {

// For a column whose name says which detail it holds: `phone`, `salary`, `api_key`. `words` are
// those of its name.
Classification classify_detail(const ColumnEvidence& column, const Words& words, Subject subject);

}  // namespace erp_bridge::privacy
