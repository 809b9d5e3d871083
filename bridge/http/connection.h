#pragma once

#include <openssl/types.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <string_view>

#include "backends/common/files.h"

namespace erp_bridge::http {

// One client's socket. Its own thread reads and writes, blocking with no time limit; another
// thread watches its stage, and cuts it off when the client takes too long.
class Connection {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Stage { kIdle, kReceiving, kAnswering, kSending, kLeaving, kCut };

  struct State {
    Stage stage = Stage::kIdle;
    Clock::time_point since;

    bool operator==(const State&) const = default;
  };

  explicit Connection(Descriptor socket);

  int socket() const { return socket_.get(); }
  std::stop_token hung_up() const { return hung_up_.get_token(); }

  // For its own thread. Each returns false, or 0, once the connection is of no more use.
  bool enter(Stage stage);
  bool start_tls(SSL_CTX& context);
  size_t receive(std::span<char> buffer);
  bool send(std::string_view bytes);

  // Waits for the client to close first: closing over unread bytes would lose the last response.
  void take_leave();

  // For any thread.
  State state() const;
  bool cut_off_if_still(const State& seen);
  void notice_hang_up();

 private:
  Descriptor socket_;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_;
  std::stop_source hung_up_;
  mutable std::mutex mutex_;
  State state_{Stage::kIdle, Clock::now()};  // guarded by mutex_
};

}  // namespace erp_bridge::http
