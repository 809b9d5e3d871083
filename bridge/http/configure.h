#pragma once

#include <vector>

#include "bridge/config/settings.h"
#include "bridge/http/http_server.h"
#include "bridge/http/team_server.h"

// From the settings to the team server. These throw Error for settings that do not fit together.
namespace erp_bridge::http {

ServerOptions server_options(const Settings& settings);
TeamOptions team_options(const Settings& settings);

// What works, but is probably not meant.
std::vector<std::string> team_warnings(const Settings& settings, const Pipeline& pipeline);

}  // namespace erp_bridge::http
