#pragma once

// Tells phone numbers from the amounts, dates and references that are written much like them.

#include <string_view>

namespace erp_bridge::privacy {

// The length of the phone number that `text` starts with, or 0. `before` is what precedes it.
size_t phone_length(std::string_view text, std::string_view before);

}  // namespace erp_bridge::privacy
