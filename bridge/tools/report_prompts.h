#pragma once

// The texts that go with the reports: resources and prompts.

#include "bridge/config/settings.h"
#include "bridge/tools/family.h"

namespace erp_bridge {

// One Markdown document.
ResourceProvider text_resource(mcp::ResourceListing listing,
                               std::function<std::string(const Context&)> write);

ResourceProvider glossary(const Settings& settings);

std::vector<Prompt> report_prompts();

// Adds draft_email, which quotes what the families' task and knowledge tools give the caller.
void add_email_prompt(std::vector<Family>& families);

}  // namespace erp_bridge
