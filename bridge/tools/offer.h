#pragma once

#include <string>
#include <vector>

#include "bridge/tools/family.h"

namespace erp_bridge {

// What a caller needs in order to use a tool, a resource or a prompt.
struct Requirement {
  Scope scope = Scope::kErpRead;
  std::vector<ToolInfo> any_tool;  // a role must grant one of these, with its tables

  bool is_granted_to(const Caller& caller) const;

  // A change is listed before its scope is held, since calling it is what starts the sign-in.
  bool is_listed_for(const Caller& caller) const;

  // Throws mcp::MissingScope.
  void check_scope(const Caller& caller) const;
};

template <class T>
struct Guarded : T {
  Requirement needs;
};

// All that the families offer, each with what it requires.
struct Offer {
  std::vector<Guarded<Tool>> tools;
  std::vector<Guarded<ResourceProvider>> resources;
  std::vector<Guarded<Prompt>> prompts;

  void add(Family family);

  // Null if there is none.
  const Guarded<Tool>* find_tool(std::string_view name) const;
};

}  // namespace erp_bridge
