#pragma once

#include <functional>
#include <map>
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
  // A role must grant one of these. If none is named: any tool of the family that reads.
  std::vector<std::string> tools;
};

// Those that were given and are not blank, by name. The required ones are all there.
using PromptArguments = std::map<std::string, std::string, std::less<>>;

// A ready-made request that a user picks in the assistant.
struct Prompt {
  mcp::PromptListing listing;
  // The user's message. Throws Refusal for a bad argument.
  std::function<std::string(const Context&, const PromptArguments&)> write;
  std::vector<std::string> tools;  // as for a resource
  Timeout timeout;
};

// All that one configured source offers. Making a family contacts nothing and opens nothing.
struct Family {
  std::string name;
  std::string instructions;  // tells the model when to use these tools
  std::vector<Tool> tools;
  std::vector<ResourceProvider> resources;
  // For `doctor`: the source's health, and what is protected in it and why. May throw Error.
  std::function<std::vector<Finding>(const privacy::Policy&)> diagnose;
  std::vector<Prompt> prompts;
  // What reading from it takes. The catalog sets it; a change's scope follows from its Effect.
  Scope read_scope = Scope::kErpRead;
};

}  // namespace erp_bridge
