#pragma once

#include <string>
#include <string_view>

namespace erp_bridge::sheets {

// "Total", "Grand total", "Summe 2024" and the like; but also "Total Care" and "Lump sum".
bool is_total_label(std::string_view text);

// The label's words, folded, less those that are usual in a total's. Empty for "Total sales 2024".
std::string own_words_of(std::string_view label);

}  // namespace erp_bridge::sheets
