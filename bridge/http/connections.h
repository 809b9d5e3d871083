#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <thread>

#include "bridge/http/connection.h"

namespace erp_bridge::http {

struct ConnectionLimits {
  size_t count = 1024;
  // Longer than proxies keep their connections, so that it is they who close.
  std::chrono::milliseconds idle = std::chrono::seconds(75);
  // For a whole request to arrive, and for a whole response to be taken.
  std::chrono::milliseconds transfer = std::chrono::seconds(30);
};

// The open connections, with a thread each, so that a slow client holds up nobody else. Past the
// limit, the one that has kept the server waiting longest makes room.
class Connections {
 public:
  Connections(ConnectionLimits limits, std::function<void(Connection&)> serve);

  // Waits for the answers under way, and gives the other connections a moment to finish.
  ~Connections();

  void add(Descriptor socket);
  bool draining() const { return draining_; }

 private:
  struct Entry {
    explicit Entry(Descriptor socket) : connection(std::move(socket)) {}

    Connection connection;
    std::thread thread;
  };

  void run(std::list<Entry>::iterator entry);
  bool make_room();
  void watch(const std::stop_token& stop);
  std::chrono::milliseconds patience(Connection::Stage stage) const;

  const ConnectionLimits limits_;
  const std::function<void(Connection&)> serve_;
  std::atomic<bool> draining_ = false;
  std::mutex mutex_;
  std::condition_variable_any emptied_;
  std::list<Entry> open_;   // guarded by mutex_
  std::thread last_ended_;  // guarded by mutex_; the next thread to end joins it
  std::jthread watcher_;
};

}  // namespace erp_bridge::http
