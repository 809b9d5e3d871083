#pragma once

#include <string>
#include <string_view>

#include "backends/erp/backend.h"

namespace erp_bridge::erp {

// The server's side of the generic dialect: the JSON-RPC 2.0 response to one request, or nothing
// for a notification. It asks for no credentials.
std::string answer_generic_request(Backend& backend, std::string_view body);

}  // namespace erp_bridge::erp
