#pragma once

#include <string>
#include <string_view>

namespace erp_bridge {

// The host alone, in lower case, of a URL, an origin or a Host header: `erp.example.com`, `::1`.
// Empty if the port is not a number.
std::string host_of(std::string_view text);

bool is_loopback(const std::string& host);

}  // namespace erp_bridge
