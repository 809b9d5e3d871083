#include "bridge/access/rate_limit.h"

namespace erp_bridge {

using std::chrono::seconds;

constexpr seconds kMinute{60};

void RateLimit::Window::expire(Clock::time_point now) {
  for (; !seconds.empty() && seconds.front().expiry <= now; seconds.pop_front()) {
    events -= seconds.front().events;
  }
}

std::optional<seconds> RateLimit::admit(std::string_view key, int64_t events,
                                        Clock::time_point now) {
  if (per_minute_ == 0 || events == 0) return std::nullopt;
  if (events > per_minute_) return kMinute;
  const std::lock_guard lock(mutex_);
  if (now >= next_sweep_) {
    for (auto& [name, window] : windows_) window.expire(now);
    std::erase_if(windows_, [](const auto& each) { return each.second.events == 0; });
    next_sweep_ = now + kMinute;
  }
  auto found = windows_.find(key);
  if (found == windows_.end()) found = windows_.emplace(key, Window{}).first;
  Window& window = found->second;
  window.expire(now);

  if (int64_t excess = window.events + events - per_minute_; excess > 0) {
    auto second = window.seconds.begin();
    while ((excess -= second->events) > 0) ++second;
    return std::min(kMinute, std::chrono::ceil<seconds>(second->expiry - now));
  }
  if (window.seconds.empty() || now - window.seconds.back().first >= seconds(1)) {
    window.seconds.push_back({now});
  }
  window.seconds.back().expiry = now + kMinute;
  window.seconds.back().events += events;
  window.events += events;
  return std::nullopt;
}

}  // namespace erp_bridge
