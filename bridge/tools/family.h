#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backends/common/finding.h"
#include "bridge/mcp/service.h"
#include "bridge/tools/tool.h"

namespace erp_bridge {

// The resources whose URIs start with `prefix`.
struct ResourceProvider {
  std::string prefix;
  Timeout timeout;
  std::function<std::vector<mcp::ResourceListing>(const Context&)> list;
  // Throws Refusal if there is no such resource.
  std::function<mcp::ResourceContent(const Context&, std::string_view uri)> read;
};

// All that one configured source offers. Making a family contacts nothing and opens nothing.
struct Family {
  std::string name;
  std::string instructions;  // tells the model when to use these tools
  std::vector<Tool> tools;
  std::vector<ResourceProvider> resources;
  // For `doctor`: the source's health, and what is protected in it and why. May throw Error.
  std::function<std::vector<Finding>(const privacy::Policy&)> diagnose;
};

}  // namespace erp_bridge
