#pragma once

#include "backends/privacy/classifier.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {

// Whether the column holds what `match`, among the `words` of its name, suggests. It may instead
// tell something about such a detail, as `password_changed_at` and `address_city` do.
bool can_hold(DataClass data_class, const Words& words, const Words::Match& match,
              const ColumnEvidence& column);

}  // namespace erp_bridge::privacy
