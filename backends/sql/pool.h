#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/sql/database.h"

namespace erp_bridge::sql {

// Lends at most `size` connections at a time, the most recently used first, so that no more are
// open than the load needs. One is kept for the next caller only if it `is_reusable()`.
template <class Connection>
class Pool {
 public:
  explicit Pool(size_t size) : free_places_(size) {}

  class Lease {
   public:
    // Waits for a place.
    Lease(Pool& pool, const Deadline& deadline) : pool_(pool) {
      constexpr std::chrono::milliseconds kBetweenChecks(20);
      std::unique_lock lock(pool.mutex_);
      while (pool.free_places_ == 0) {
        deadline.check(kAwaited);
        pool.returned_.wait_for(lock, kBetweenChecks);
      }
      --pool.free_places_;
      if (pool.idle_.empty()) return;
      connection = std::move(pool.idle_.back());
      pool.idle_.pop_back();
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    ~Lease() {
      if (connection && !connection->is_reusable()) connection.reset();
      const std::lock_guard lock(pool_.mutex_);
      if (connection) pool_.idle_.push_back(std::move(connection));
      ++pool_.free_places_;
      pool_.returned_.notify_one();
    }

    std::unique_ptr<Connection> connection;  // null if none was idle: the borrower opens one

   private:
    Pool& pool_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  size_t free_places_;                             // guarded by mutex_
  std::vector<std::unique_ptr<Connection>> idle_;  // guarded by mutex_
};

}  // namespace erp_bridge::sql
