#pragma once

#include <nlohmann/json.hpp>

#include "backends/common/deadline.h"
#include "bridge/mcp/service.h"

namespace erp_bridge::mcp {

// `echo` returns its arguments, `wait` returns when it is cancelled, and `fail` fails.
class ToyService final : public Service {
 public:
  std::string instructions(const Caller& /*caller*/) const override { return "Be brief."; }

  std::vector<ToolListing> list_tools(const Caller& /*caller*/) const override {
    return {{"echo", "Echo", "Repeats.", {}, R"({"type":"object"})", R"({"type":"object"})", "{}"}};
  }

  ToolResult call_tool(const Caller& /*caller*/, std::string_view name, JsonView arguments,
                       std::stop_token stop) override {
    if (name == "wait") Deadline({3600}, stop).sleep(std::chrono::hours(1));
    if (name == "fail") return {ToolResult::Kind::kFailure, "It failed."};
    if (name != "echo" && name != "wait") return {ToolResult::Kind::kUnknownTool, "Unknown tool."};
    return {ToolResult::Kind::kSuccess, arguments.dump()};
  }

  std::vector<ResourceListing> list_resources(const Caller& /*caller*/) const override {
    return {{"toy://a", "a", "The one.", "text/plain"}, {"toy://{x}", "any", "Any.", "", true}};
  }

  ResourceContent read_resource(const Caller& /*caller*/, std::string_view uri,
                                std::stop_token /*stop*/) override {
    if (uri != "toy://a") throw Refusal("No such resource.");
    return {"text/plain", "A"};
  }

  std::vector<PromptListing> list_prompts(const Caller& /*caller*/) const override { return {}; }

  PromptText get_prompt(const Caller& /*caller*/, std::string_view /*name*/, JsonView /*arguments*/,
                        std::stop_token /*stop*/) override {
    throw Refusal("No such prompt.");
  }
};

inline Json modern_meta() {
  return {{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
          {"io.modelcontextprotocol/clientCapabilities", Json::object()}};
}

inline Json request(const Json& id, const std::string& method,
                    const Json& params = Json::object()) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}};
}

}  // namespace erp_bridge::mcp
