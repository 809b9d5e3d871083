#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/fields.h"
#include "backends/privacy/policy.h"

namespace erp_bridge {

// In a list of tools or tables, this stands for every one.
inline constexpr std::string_view kAll = "all";

// A role as the settings give it.
struct RoleGrants {
  std::vector<std::string> tools;
  std::vector<std::string> tables;
  std::vector<std::string> reveal;

  static void fields(auto&& field) {
    field("tools", &RoleGrants::tools,
          "The tools that it may call, or [all]. One that changes the ERP must be named.");
    field("tables", &RoleGrants::tables, "The tables that SQL may read for it, or [all].",
          {.defaulted = true});
    field("reveal", &RoleGrants::reveal, "What it sees unmasked, as in PII_REVEAL.",
          {.defaulted = true});
  }
};

class Role {
 public:
  // `privacy` is what holds for everybody else.
  Role(std::string name, RoleGrants grants, privacy::PolicyOptions privacy);

  const std::string& name() const { return name_; }
  const RoleGrants& grants() const { return grants_; }
  const privacy::Policy& privacy() const { return privacy_; }

  bool names_tool(std::string_view tool) const;
  bool grants_all_tables() const;
  bool grants_table(std::string_view table) const;

 private:
  std::string name_;
  RoleGrants grants_;
  privacy::Policy privacy_;
};

using Roles = std::map<std::string, Role, std::less<>>;

}  // namespace erp_bridge
