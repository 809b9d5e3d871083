#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "bridge/mcp/protocol.h"
#include "bridge/mcp/service.h"

namespace erp_bridge::mcp {

struct Reply {
  std::string response;
  std::optional<ErrorCode> error;
  std::string notification;  // to send ahead of the response, if not empty
  std::optional<Scope> missing_scope;
};

// Answers requests of every revision, for every transport. It keeps no state, so any number of
// threads may use it.
class Dispatcher {
 public:
  explicit Dispatcher(Service& service) : service_(service) {}

  // Whether answering may have to wait for a source.
  static bool may_block(const Request& request);

  // Does not throw. Not for notifications.
  Reply answer(const Request& request, const Caller& caller, std::stop_token stop) const;

 private:
  Service& service_;
};

}  // namespace erp_bridge::mcp
