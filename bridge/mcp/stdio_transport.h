#pragma once

#include <cstddef>

#include "bridge/mcp/dispatcher.h"

namespace erp_bridge::mcp {

struct StdioOptions {
  int input = 0;
  int output = 1;
  size_t max_running = 64;
  // Calls beyond max_running wait their turn. Past this much of their text, reading waits too.
  size_t max_waiting_bytes = 1 << 20;
  // Requesting a stop cancels every call, and returns once they have ended and been recorded.
  std::stop_token interrupt;
};

// Serves one client, a message per line, until its input ends and all that it asked is answered.
// Calls run concurrently; one that is cancelled gets no answer.
void serve_stdio(const Dispatcher& dispatcher, const Caller& caller, StdioOptions options = {});

}  // namespace erp_bridge::mcp
