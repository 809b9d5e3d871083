#include "backends/sql/sqlite/supervision.h"

#include <malloc.h>
#include <sqlite3.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

namespace erp_bridge::sql::lite {
namespace {

thread_local Supervision* current = nullptr;

// One thread looks at all deadlines, so that a running query pays nothing for them.
class Watchdog {
 public:
  void add(Supervision* work) {
    const std::lock_guard lock(mutex_);
    watched_.push_back(work);
    quiet_rounds_ = 0;
    if (is_asleep_) wake_.notify_one();
  }

  void remove(Supervision* work) {
    const std::lock_guard lock(mutex_);
    std::erase(watched_, work);
  }

 private:
  void watch(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kRound(10);
    constexpr int kRoundsBeforeSleep = 100;
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
      wake_.wait_for(lock, stop, kRound, [] { return false; });
      for (Supervision* work : watched_) work->stop_if_over();
      is_asleep_ = watched_.empty() && ++quiet_rounds_ > kRoundsBeforeSleep;
      if (is_asleep_) wake_.wait(lock, stop, [&] { return quiet_rounds_ == 0; });
      is_asleep_ = false;
    }
  }

  std::mutex mutex_;  // guards all below
  std::condition_variable_any wake_;
  std::vector<Supervision*> watched_;
  int quiet_rounds_ = 0;
  bool is_asleep_ = false;
  std::jthread thread_{[this](const std::stop_token& stop) { watch(stop); }};
};

Watchdog& watchdog() {
  static Watchdog only;
  return only;
}

int size_of(void* block) { return static_cast<int>(malloc_usable_size(block)); }

// Small blocks count for more, since giving back a million of them would outlast the deadline.
int cost_of(int bytes) {
  constexpr int kLeastCost = 1024;
  return bytes == 0 ? 0 : std::max(bytes, kLeastCost);
}

void* resize(void* block, int bytes) {
  const int before = cost_of(size_of(block));
  if (!Supervision::charge(cost_of(bytes) - before)) return nullptr;
  void* resized = std::realloc(block, static_cast<size_t>(bytes));
  if (current != nullptr)
    current->add_slack((resized ? cost_of(size_of(resized)) : before) - cost_of(bytes));
  return resized;
}

// This has to happen before any part of the program opens a database. SQLite's own count is
// switched off, since it takes one lock for all threads on every allocation.
[[maybe_unused]] const bool kAllocatorIsSet = [] {
  static sqlite3_mem_methods methods{
      .xMalloc = [](int bytes) { return resize(nullptr, bytes); },
      .xFree =
          [](void* block) {
            Supervision::charge(-cost_of(size_of(block)));
            std::free(block);
          },
      .xRealloc = resize,
      .xSize = size_of,
      .xRoundup = [](int bytes) { return (bytes + 7) & ~7; },
      .xInit = [](void*) { return SQLITE_OK; },
      .xShutdown = [](void*) {},
  };
  return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) == SQLITE_OK &&
         sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) == SQLITE_OK;
}();

}  // namespace

Supervision::Supervision(sqlite3* database, const Deadline& deadline)
    : database_(database), deadline_(deadline) {
  watchdog().add(this);
  current = this;
}

Supervision::~Supervision() {
  current = nullptr;
  watchdog().remove(this);
}

bool Supervision::is_stopped() { return current != nullptr && current->stopped_; }

bool Supervision::charge(int64_t bytes) {
  Supervision* work = current;
  if (work == nullptr) return true;
  if (bytes > 0 && (work->stopped_ || work->memory_ + bytes > kQueryMemory)) return false;
  work->memory_ += bytes;
  return true;
}

void Supervision::stop_if_over() {
  if (!deadline_.over()) return;
  stopped_ = true;
  sqlite3_interrupt(database_);
}

}  // namespace erp_bridge::sql::lite
