#pragma once

#include <atomic>

namespace erp_bridge::test {

// A test sets a fake server up, calls the program, and the program calls that server.
// ThreadSanitizer cannot see an order that runs through another process, so both ends mark it.
inline void crossing_to_the_program() {
  static std::atomic<int> crossings = 0;
  ++crossings;
}

}  // namespace erp_bridge::test
