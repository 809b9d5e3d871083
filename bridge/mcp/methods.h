#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "backends/common/json_writer.h"
#include "bridge/mcp/protocol.h"
#include "bridge/mcp/service.h"

namespace erp_bridge::mcp {

// One request being answered. A method writes the members of its result, or throws Fault.
struct Exchange {
  Service& service;
  const Request& request;
  const Caller& caller;
  std::stop_token stop;
  JsonWriter& result;
  std::string notification;
};

enum class Era { kBoth, kHandshake, kModern };

struct Method {
  std::string_view name;
  void (*run)(Exchange&) = nullptr;
  std::string_view subject;  // the parameter that names the tool, resource or prompt asked for
  Era era = Era::kBoth;
  bool cacheable = false;  // its modern result carries the cache fields
  bool may_block = false;
  bool subscribes = false;
};

// Null if the request's revision has no such method.
const Method* find_method(const Request& request);

void write_server_info(JsonWriter& out);

inline constexpr std::string_view kSubscriptionIdKey = "io.modelcontextprotocol/subscriptionId";

}  // namespace erp_bridge::mcp
