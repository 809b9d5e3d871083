#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/sql/database.h"

namespace erp_bridge::sql {

struct PoolSize {
  size_t usual = 0;  // more are lent only while those are held for long, and are not kept
  size_t most = 0;
};

// Lends the most recently used connection first, so that no more are open than the load needs.
// One is kept for the next caller only if it `is_reusable()`.
template <class Connection>
class Pool {
 public:
  explicit Pool(PoolSize size) : size_(size) {}

  class Lease {
   public:
    // Waits for a place.
    Lease(Pool& pool, const Deadline& deadline) : pool_(pool) {
      constexpr std::chrono::milliseconds kLong(20);
      std::unique_lock lock(pool.mutex_);
      while (pool.lent_ >= pool.size_.usual && pool.idle_.empty()) {
        deadline.check(kAwaited);
        const size_t returns_before = pool.returns_;
        const bool is_quiet = pool.returned_.wait_for(lock, kLong) == std::cv_status::timeout &&
                              pool.returns_ == returns_before;
        if (is_quiet && pool.lent_ < pool.size_.most) break;
      }
      ++pool.lent_;
      if (pool.idle_.empty()) return;
      connection = std::move(pool.idle_.back());
      pool.idle_.pop_back();
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    ~Lease() {
      if (connection && !connection->is_reusable()) connection.reset();
      const std::lock_guard lock(pool_.mutex_);
      if (connection && pool_.idle_.size() < pool_.size_.usual) {
        pool_.idle_.push_back(std::move(connection));
      }
      --pool_.lent_;
      ++pool_.returns_;
      pool_.returned_.notify_one();
    }

    std::unique_ptr<Connection> connection;  // null if none was idle: the borrower opens one

   private:
    Pool& pool_;
  };

 private:
  const PoolSize size_;
  std::mutex mutex_;  // guards all below
  std::condition_variable returned_;
  size_t lent_ = 0;
  size_t returns_ = 0;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace erp_bridge::sql
