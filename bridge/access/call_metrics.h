#pragma once

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "bridge/access/audit_log.h"

namespace erp_bridge {

// How many calls each tool has had, and how long they took. Thread safe.
class CallMetrics {
 public:
  // `tool` must be one of a fixed set of names, never a caller's text.
  void count(std::string_view tool, CallStatus status, std::chrono::microseconds duration);

  // In Prometheus's text format.
  std::string text() const;

 private:
  static constexpr std::array kBucketSeconds = {0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0};

  struct Series {
    std::array<uint64_t, enum_names(CallStatus{}).size()> by_status{};
    std::array<uint64_t, kBucketSeconds.size()> within{};
    uint64_t calls = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Series, std::less<>> by_tool_;  // guarded by mutex_
};

// The two comment lines that open a metric.
std::string metric_heading(std::string_view name, std::string_view type, std::string_view help);

}  // namespace erp_bridge
