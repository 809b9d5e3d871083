#pragma once

#include "backends/privacy/classifier.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {

// For a column that says who, rather than which detail: `customer`, `signed_by`, `ship_to`.
// `words` are those of its name.
Classification classify_party(const ColumnEvidence& column, const Words& words, Subject subject);

}  // namespace erp_bridge::privacy
