#pragma once

#include <memory>

#include "backends/erp/backend.h"
#include "backends/erp/rpc_channel.h"

// A dialect is a Backend over a channel, which outlives it. Where the connection's kind is `auto`,
// each function but the generic one first asks the server, without credentials, and returns null if
// it is another ERP. A dialect throws BadValue for a reply of an unexpected shape.
namespace erp_bridge::erp {

std::unique_ptr<Backend> connect_odoo(RpcChannel& channel, const Deadline& deadline);
std::unique_ptr<Backend> connect_tryton(RpcChannel& channel, const Deadline& deadline);
std::unique_ptr<Backend> connect_generic(RpcChannel& channel, const Deadline& deadline);

}  // namespace erp_bridge::erp
