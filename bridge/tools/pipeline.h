#pragma once

#include <map>
#include <vector>

#include "bridge/access/audit_log.h"
#include "bridge/access/call_metrics.h"
#include "bridge/mcp/service.h"
#include "bridge/tools/family.h"
#include "bridge/tools/offer.h"

namespace erp_bridge {

struct PipelineOptions {
  bool read_only = true;
  ResultLimits limits;
  privacy::PolicyOptions privacy;
  AuditOptions audit;
  std::map<std::string, RoleGrants> roles;
};

// In the audit log's `tool`, for a failed sign-in.
inline constexpr std::string_view kSignInEvent = "sign-in";

// The one way to a source, for every transport and for `call`: find the tool, check the caller's
// rights, decode, run with a deadline, cap the size, and record the call before answering.
class Pipeline final : public mcp::Service {
 public:
  Pipeline(std::vector<Family> families, PipelineOptions options);

  std::string instructions(const Caller& caller) const override;
  std::vector<mcp::ToolListing> list_tools(const Caller& caller) const override;
  mcp::ToolResult call_tool(const Caller& caller, std::string_view name, JsonView arguments,
                            std::stop_token stop) override;

  std::vector<mcp::ResourceListing> list_resources(const Caller& caller) const override;
  mcp::ResourceContent read_resource(const Caller& caller, std::string_view uri,
                                     std::stop_token stop) override;

  std::vector<mcp::PromptListing> list_prompts(const Caller& caller) const override;
  mcp::PromptText get_prompt(const Caller& caller, std::string_view name, JsonView arguments,
                             std::stop_token stop) override;

  const Roles& roles() const { return roles_; }
  const CallMetrics& metrics() const { return metrics_; }
  std::vector<std::string_view> tool_names(const Caller& caller) const;

  // The scopes that these sources have a use for, short of changing the ERP.
  Scopes everyday_scopes() const;

  // For what a transport turned away itself. Does not throw.
  void record_refusal(std::string_view user, std::string_view name, JsonView arguments,
                      std::string_view reason);

 private:
  // When to use one family's tools; for callers who have any of them.
  struct Advice {
    std::string text;
    std::vector<std::string> tools;
  };

  struct Outcome {
    CallStatus status = CallStatus::kOk;
    std::string text;
    size_t rows = 0;
    std::optional<Scope> missing_scope;
    bool recorded = true;

    void throw_if_failed() const;
  };

  Outcome audited(const Caller& caller, std::string_view name, JsonView arguments,
                  const std::function<ToolOutput()>& work);
  void record(const AuditEntry& entry);
  Context context_for(const Caller& caller, Timeout timeout, std::stop_token stop) const;
  Refusal unknown_tool(const Caller& caller, std::string_view name) const;

  std::vector<Advice> advice_;
  Offer offer_;
  ResultLimits limits_;
  privacy::Policy privacy_;
  Roles roles_;
  AuditLog audit_;
  CallMetrics metrics_;
};

}  // namespace erp_bridge
