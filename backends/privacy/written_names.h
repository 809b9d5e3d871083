#pragma once

// Tells people's names from other short texts, by how they are written.

#include <span>
#include <string_view>

namespace erp_bridge::privacy {

// Letters, and no firm's legal form: "Doyle", "jdoyle", but also "Sales".
bool may_be_name(std::string_view value);

// Two to four such words, the first and last with a capital: "Kwame Mensah", "J. Doyle".
bool is_written_as_full_name(std::string_view value);

// Whether enough of a column's values have a common given name, a title or an initial. This needs
// no hint from the column's name.
bool are_names(std::span<const std::string_view> values);

}  // namespace erp_bridge::privacy
