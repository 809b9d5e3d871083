#pragma once

#include <string>
#include <string_view>

namespace erp_bridge::privacy {

// Whether no letter or digit stands at `at`.
bool ends_word(std::string_view text, size_t at);

// 2026-01-31, 31.01.26 or 1/31/2026.
bool starts_with_date(std::string_view text);

// The same, or 01.01.-31.01.2026, or hours such as 0800-1200.
bool starts_with_period(std::string_view text);

// 9 for each digit and A for each letter.
std::string shape_of(std::string_view text);

}  // namespace erp_bridge::privacy
