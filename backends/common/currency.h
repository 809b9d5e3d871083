#pragma once

#include <string_view>

namespace erp_bridge {

// The decimal places of an ISO 4217 currency, for a source that does not give its own.
int currency_digits(std::string_view code);

}  // namespace erp_bridge
