#pragma once

namespace erp_bridge::cli {

// Runs the command that the arguments name, and returns its exit status.
int run(int argc, const char* const* argv);

}  // namespace erp_bridge::cli
