#include "bridge/tools/offer.h"

namespace erp_bridge {
namespace {

Scope scope_of(Effect effect, Scope for_reading) {
  if (effect == Effect::kReads) return for_reading;
  return effect == Effect::kWritesErp ? Scope::kErpWrite : Scope::kTasksWrite;
}

bool grants(const Role& role, const ToolInfo& tool) {
  const bool named =
      role.names_tool(tool.name) || (tool.effect != Effect::kWritesErp && role.names_tool(kAll));
  return named && std::ranges::all_of(tool.tables, std::bind_front(&Role::grants_table, &role));
}

ResourceProvider provider_of(const View& view) {
  const std::string mime_type = "text/html;profile=mcp-app";
  return {.prefix = view.uri,
          .list = [=](const Context&) -> std::vector<mcp::ResourceListing> {
            return {{view.uri, view.name, view.description, mime_type}};
          },
          .read = [=](const Context&, std::string_view uri) -> mcp::ResourceContent {
            if (uri != view.uri) throw Refusal("There is no such view.");
            return {mime_type, std::string(view.html), view.meta};
          }};
}

}  // namespace

bool Requirement::is_granted_to(const Caller& caller) const {
  return caller.role == nullptr || std::ranges::any_of(any_tool, [&](const ToolInfo& tool) {
           return grants(*caller.role, tool);
         });
}

bool Requirement::is_listed_for(const Caller& caller) const {
  const bool writes = scope == Scope::kErpWrite || scope == Scope::kTasksWrite;
  return is_granted_to(caller) &&
         (caller.scopes.has(scope) || (writes && caller.signs_in_for_scopes));
}

void Requirement::check_scope(const Caller& caller) const {
  if (!caller.scopes.has(scope)) throw mcp::MissingScope(scope);
}

void Offer::add(Family family) {
  const auto going_with = [&](const std::vector<std::string>& named) {
    Requirement needs{family.read_scope};
    for (const Tool& tool : family.tools) {
      const ToolInfo& info = tool.info;
      if (named.empty() ? info.effect == Effect::kReads
                        : std::ranges::count(named, info.name) > 0) {
        needs.any_tool.push_back(info);
      }
    }
    return needs;
  };
  for (ResourceProvider& provider : family.resources) {
    Requirement needs = going_with(provider.tools);
    resources.push_back({std::move(provider), std::move(needs)});
  }
  for (Prompt& prompt : family.prompts) {
    Requirement needs = going_with(prompt.tools);
    prompts.push_back({std::move(prompt), std::move(needs)});
  }
  for (Tool& tool : family.tools) {
    const ToolInfo& info = tool.info;
    Requirement needs{scope_of(info.effect, family.read_scope), {info}};
    if (info.view) {
      const auto shared = std::ranges::find(resources, info.view->uri, &ResourceProvider::prefix);
      if (shared != resources.end()) {
        shared->needs.any_tool.push_back(info);
      } else {
        // First, so that no provider with a shorter prefix takes its URI.
        resources.insert(resources.begin(), {provider_of(*info.view), {family.read_scope, {info}}});
      }
    }
    tools.push_back({std::move(tool), std::move(needs)});
  }
}

const Guarded<Tool>* Offer::find_tool(std::string_view name) const {
  const auto tool =
      std::ranges::find_if(tools, [&](const Tool& each) { return each.info.name == name; });
  return tool != tools.end() ? &*tool : nullptr;
}

}  // namespace erp_bridge
