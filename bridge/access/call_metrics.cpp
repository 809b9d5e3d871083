#include "bridge/access/call_metrics.h"

#include <fmt/core.h>

namespace erp_bridge {

void CallMetrics::count(std::string_view tool, CallStatus status,
                        std::chrono::microseconds duration) {
  const double seconds = std::chrono::duration<double>(duration).count();
  const std::lock_guard lock(mutex_);
  auto found = by_tool_.find(tool);
  if (found == by_tool_.end()) found = by_tool_.emplace(tool, Series{}).first;
  Series& series = found->second;
  ++series.calls;
  ++series.by_status[static_cast<size_t>(status)];
  series.seconds += seconds;
  for (size_t i = 0; i < kBucketSeconds.size(); ++i) {
    if (seconds <= kBucketSeconds[i]) ++series.within[i];
  }
}

std::string CallMetrics::text() const {
  constexpr std::string_view kCalls = "erp_bridge_calls_total";
  constexpr std::string_view kDuration = "erp_bridge_call_duration_seconds";
  std::string calls = metric_heading(kCalls, "counter", "Calls, by their audit status.");
  std::string durations = metric_heading(kDuration, "histogram", "How long calls took.");
  const std::lock_guard lock(mutex_);
  for (const auto& [tool, series] : by_tool_) {
    for (size_t i = 0; i < series.by_status.size(); ++i) {
      calls += fmt::format("{}{{tool=\"{}\",status=\"{}\"}} {}\n", kCalls, tool,
                           name_of(static_cast<CallStatus>(i)), series.by_status[i]);
    }
    for (size_t i = 0; i < kBucketSeconds.size(); ++i) {
      durations += fmt::format("{}_bucket{{tool=\"{}\",le=\"{}\"}} {}\n", kDuration, tool,
                               kBucketSeconds[i], series.within[i]);
    }
    durations += fmt::format(
        "{0}_bucket{{tool=\"{1}\",le=\"+Inf\"}} {2}\n{0}_sum{{tool=\"{1}\"}} {3}\n"
        "{0}_count{{tool=\"{1}\"}} {2}\n",
        kDuration, tool, series.calls, series.seconds);
  }
  return calls + durations;
}

std::string metric_heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

}  // namespace erp_bridge
