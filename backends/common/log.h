#pragma once

#include <string_view>

// Diagnostics go to stderr, since stdout belongs to the protocol. Safe from any thread.
namespace erp_bridge::log {

void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

}  // namespace erp_bridge::log
