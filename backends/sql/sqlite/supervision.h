#pragma once

#include <atomic>
#include <cstdint>

#include "backends/common/deadline.h"

struct sqlite3;

namespace erp_bridge::sql::lite {

inline constexpr int64_t kQueryMemory = int64_t{192} << 20;

// While one lives, this thread's work in SQLite is bounded in time and memory. SQLite notices an
// interrupt only in loops, so past either bound its allocations fail too: that also stops the
// planner, and a long chain of functions.
class Supervision {
 public:
  Supervision(sqlite3* database, const Deadline& deadline);
  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;
  ~Supervision();

  // Whether this thread's work has been told to stop.
  static bool is_stopped();

  // Counts memory taken, or given back if negative. False if it may not be taken.
  static bool charge(int64_t bytes);

  // The allocator may give more than was charged for, and all of it is counted when freed.
  void add_slack(int64_t bytes) { memory_ += bytes; }

  // From any thread.
  void stop_if_over();

 private:
  sqlite3* database_;
  const Deadline& deadline_;
  std::atomic<bool> stopped_ = false;
  int64_t memory_ = 0;
};

}  // namespace erp_bridge::sql::lite
