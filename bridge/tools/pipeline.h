#pragma once

#include <vector>

#include "bridge/access/audit_log.h"
#include "bridge/mcp/service.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

struct PipelineOptions {
  bool read_only = true;
  ResultLimits limits;
  privacy::PolicyOptions privacy;
  AuditOptions audit;
};

// The one way to a source, for every transport and for `call`: find the tool, decode, run with a
// deadline, cap the size, and record the call before answering.
class Pipeline final : public mcp::Service {
 public:
  Pipeline(std::vector<Family> families, PipelineOptions options);

  std::string instructions() const override;
  std::vector<mcp::ToolListing> list_tools(const Caller& caller) const override;
  mcp::ToolResult call_tool(const Caller& caller, std::string_view name, JsonView arguments,
                            std::stop_token stop) override;

  bool has_resources() const override { return !resources_.empty(); }
  std::vector<mcp::ResourceListing> list_resources(const Caller& caller) const override;
  mcp::ResourceContent read_resource(const Caller& caller, std::string_view uri,
                                     std::stop_token stop) override;

 private:
  struct Outcome {
    CallStatus status = CallStatus::kOk;
    std::string text;
    size_t rows = 0;
  };

  Outcome audited(const Caller& caller, std::string_view name, JsonView arguments,
                  const std::function<ToolOutput()>& work);
  Context context_for(const Caller& caller, Timeout timeout, std::stop_token stop) const;
  Refusal unknown_tool(std::string_view name) const;

  std::vector<std::string> instructions_;
  std::vector<Tool> tools_;
  std::vector<ResourceProvider> resources_;
  ResultLimits limits_;
  privacy::Policy privacy_;
  AuditLog audit_;
};

}  // namespace erp_bridge
