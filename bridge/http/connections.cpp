#include "bridge/http/connections.h"

#include <fmt/core.h>

#include "backends/common/log.h"

namespace erp_bridge::http {

using Stage = Connection::Stage;
using std::chrono::milliseconds;

Connections::Connections(ConnectionLimits limits, std::function<void(Connection&)> serve)
    : limits_(limits),
      serve_(std::move(serve)),
      watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

Connections::~Connections() {
  draining_ = true;
  std::unique_lock lock(mutex_);
  emptied_.wait(lock, [&] { return open_.empty(); });
  if (last_ended_.joinable()) last_ended_.join();
}

void Connections::add(Descriptor socket) {
  const std::lock_guard lock(mutex_);
  if (open_.size() >= limits_.count && !make_room()) return;
  const auto entry = open_.emplace(open_.end(), std::move(socket));
  try {
    entry->thread = std::thread([this, entry] { run(entry); });
  } catch (const std::system_error& error) {
    log::warning(fmt::format("No thread for a new connection: {}", error.what()));
    open_.erase(entry);
    make_room();
  }
}

void Connections::run(std::list<Entry>::iterator entry) {
  try {
    serve_(entry->connection);
  } catch (const std::exception& error) {
    log::error(fmt::format("A connection failed: {}", error.what()));
  }
  std::thread previous;
  {
    const std::lock_guard lock(mutex_);
    previous = std::exchange(last_ended_, std::move(entry->thread));
    open_.erase(entry);
    if (draining_ && open_.empty()) emptied_.notify_all();
  }
  if (previous.joinable()) previous.join();
}

bool Connections::make_room() {
  Connection* slowest = nullptr;
  Connection::State its_state;
  for (Entry& entry : open_) {
    const Connection::State state = entry.connection.state();
    if (state.stage == Stage::kAnswering || state.stage == Stage::kCut) continue;
    if (slowest == nullptr || state.since < its_state.since) {
      slowest = &entry.connection;
      its_state = state;
    }
  }
  return slowest != nullptr && (slowest->cut_off_if_still(its_state) || make_room());
}

void Connections::watch(const std::stop_token& stop) {
  constexpr milliseconds kInterval{100};
  std::condition_variable_any pause;
  std::unique_lock lock(mutex_);
  while (!pause.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
    const auto now = Connection::Clock::now();
    for (Entry& entry : open_) {
      const Connection::State state = entry.connection.state();
      if (state.stage == Stage::kAnswering) {
        if (now - state.since > kInterval) entry.connection.notice_hang_up();
      } else if (now - state.since > patience(state.stage)) {
        entry.connection.cut_off_if_still(state);
      }
    }
  }
}

milliseconds Connections::patience(Stage stage) const {
  constexpr milliseconds kShort{2000};
  // A busy client's next request may be on its way; its answer will say that this is the last.
  constexpr milliseconds kBetweenRequests{200};
  switch (stage) {
    case Stage::kIdle: return draining_ ? kBetweenRequests : limits_.idle;
    case Stage::kReceiving: return draining_ ? kShort : limits_.transfer;
    case Stage::kSending: return limits_.transfer;
    default: return kShort;
  }
}

}  // namespace erp_bridge::http
