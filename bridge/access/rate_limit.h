#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace erp_bridge {

// Admits no more than so many events for each key in any minute. Thread safe.
class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  // 0 admits everything.
  explicit RateLimit(int64_t per_minute) : per_minute_(per_minute) {}

  // Counts the events, all or none. If none, returns how long to wait.
  std::optional<std::chrono::seconds> admit(std::string_view key, int64_t events = 1,
                                            Clock::time_point now = Clock::now());

 private:
  // The events of one second are kept together, and expire with the last of them.
  struct Second {
    Clock::time_point first;
    Clock::time_point expiry;
    int64_t events = 0;
  };
  struct Window {
    std::deque<Second> seconds;
    int64_t events = 0;

    void expire(Clock::time_point now);
  };

  const int64_t per_minute_;
  std::mutex mutex_;  // guards the rest
  std::map<std::string, Window, std::less<>> windows_;
  Clock::time_point next_sweep_;
};

}  // namespace erp_bridge
