#pragma once

#include <optional>

#include "bridge/http/message.h"
#include "bridge/mcp/dispatcher.h"

// Streamable HTTP, for every revision, with no sessions.
namespace erp_bridge::mcp {

// The requests of a POST, without its notifications: with no session, not even a cancellation can
// be matched to its call. A request that its headers contradict gets a fault.
Message read_post(const http::Request& post);

struct HttpReply {
  http::Response response;
  std::optional<Scope> missing_scope;  // the response is then a 403, and needs its challenge
};

HttpReply answer_post(const Dispatcher& dispatcher, const Message& message, const Caller& caller,
                      const std::stop_token& hung_up);

}  // namespace erp_bridge::mcp
