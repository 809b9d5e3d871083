#pragma once

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <thread>

namespace erp_bridge::cli {

// Holds back SIGINT and SIGTERM until they are waited for. Make it before any thread starts.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // Returns the signal. A second one then ends the program at once.
  int wait() const {
    int received = 0;
    sigwait(&signals_, &received);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
    return received;
  }

 private:
  sigset_t signals_{};
};

// While it lives, a stop signal runs `wind_up` on another thread and then ends the program.
class BeforeStopping {
 public:
  explicit BeforeStopping(std::function<void()> wind_up)
      : watcher_([this, wind_up = std::move(wind_up)] {
          const int received = signals_.wait();
          if (released_) return;
          wind_up();
          ::_exit(128 + received);
        }) {}
  BeforeStopping(const BeforeStopping&) = delete;
  BeforeStopping& operator=(const BeforeStopping&) = delete;

  ~BeforeStopping() {
    released_ = true;
    pthread_kill(watcher_.native_handle(), SIGINT);
  }

 private:
  StopSignals signals_;
  std::atomic<bool> released_ = false;
  std::jthread watcher_;
};

}  // namespace erp_bridge::cli
