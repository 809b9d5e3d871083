#include "bridge/access/role.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge {
namespace {

bool lists(const std::vector<std::string>& entries, std::string_view name) {
  return std::ranges::find(entries, name) != entries.end();
}

privacy::Policy revealing(const std::vector<std::string>& entries, privacy::PolicyOptions options) {
  for (const std::string& entry : entries) {
    // The same entry in PII_COLUMNS would otherwise win.
    std::erase_if(options.protect, [&](const auto& other) { return fold(other) == fold(entry); });
    options.reveal.push_back(entry);
  }
  return privacy::Policy(std::move(options));
}

}  // namespace

Role::Role(std::string name, RoleGrants grants, privacy::PolicyOptions privacy)
    : name_(std::move(name)),
      grants_(std::move(grants)),
      privacy_(revealing(grants_.reveal, std::move(privacy))) {
  for (std::string& table : grants_.tables) table = ascii_lower(table);
}

bool Role::names_tool(std::string_view tool) const { return lists(grants_.tools, tool); }

bool Role::grants_all_tables() const { return lists(grants_.tables, kAll); }

bool Role::grants_table(std::string_view table) const {
  return grants_all_tables() || lists(grants_.tables, ascii_lower(table));
}

}  // namespace erp_bridge
