#pragma once

// Tells phone numbers from the dates, hours and references that are written much like them.

#include <string_view>

namespace erp_bridge::privacy {

// Whether no letter or digit stands at `at`.
bool ends_word(std::string_view text, size_t at);

// 2026-01-31, 31.01.26 or 1/31/2026.
bool starts_with_date(std::string_view text);

// The length of the phone number that `text` starts with, or 0. `before` is what precedes it.
size_t phone_length(std::string_view text, std::string_view before);

}  // namespace erp_bridge::privacy
