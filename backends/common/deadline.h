#pragma once

#include <chrono>
#include <stop_token>
#include <string_view>

namespace erp_bridge {

// How long a call may take. `setting` names the setting that raises the limit, if there is one.
struct Timeout {
  double seconds = 30;
  std::string_view setting;
};

// When a call must end: at its time limit, or as soon as the caller cancels it. Whatever can
// block or loop takes one. Safe to read from any thread.
class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Deadline(Timeout timeout, std::stop_token stop = {});

  const Timeout& timeout() const { return timeout_; }
  const std::stop_token& stop_token() const { return stop_; }
  bool cancelled() const { return stop_.stop_requested(); }
  bool over() const { return cancelled() || Clock::now() >= end_; }

  // Rounded up, and never negative.
  std::chrono::milliseconds remaining() const;

  // Throws Error if the call is over. `awaited` completes "… did not answer": "The ERP".
  void check(std::string_view awaited) const;

  // Returns early when the call is over.
  void sleep(std::chrono::milliseconds duration) const;

 private:
  Timeout timeout_;
  std::stop_token stop_;
  Clock::time_point end_;
};

}  // namespace erp_bridge
