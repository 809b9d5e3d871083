#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "backends/erp/connection.h"
#include "backends/erp/mirror/refresh.h"

namespace erp_bridge::erp {

struct MirrorOptions {
  std::filesystem::path folder;
  Connection connection;  // whose mirror this is; nothing is sent with it
  std::chrono::seconds max_age{300};
  Timeout timeout;  // for each call to the ERP
};

// A complete mirror. Its file holds the tables of schema.h, and others that are private.
struct Snapshot {
  std::filesystem::path file;
  std::string as_of;  // in UTC; all that was committed before is in it
  Text time_zone;     // of its dates; empty for this machine's
  Survey books;       // the company, its currency, the counts and what is missing

  Date today() const;

  // Each throws Error, saying why, if the ERP gives none. Empty tables would pass for zero.
  void require(Collection collection) const;
  void require_deliveries() const;

  // The same messages, for all that is missing.
  std::vector<std::string> gaps() const;

  // Read-only, with the exact SUM, and inside one transaction: no later refresh shows in it.
  sqlite::Database open() const;
};

// A private copy of one company's books, as one login sees them. Making one opens and contacts
// nothing. Safe from many threads, and from several processes on one folder.
class Mirror {
 public:
  Mirror(std::shared_ptr<Backend> backend, MirrorOptions options);

  // Refreshes it first if it is older than `max_age`. If that takes until the deadline, throws
  // Error with the progress, and goes on in the background until this is destroyed.
  Snapshot ensure_fresh(const Deadline& deadline);

  // Refreshes it on this thread, after any refresh that is running. Returns the rows written.
  int64_t sync(bool from_scratch, std::function<void(int64_t done, int64_t total)> on_progress);

  // As it is, however old. Empty before the first sync has finished.
  std::optional<Snapshot> current() const;

 private:
  struct Job {
    bool finished = false;
    std::exception_ptr failure;
  };

  std::filesystem::path file() const;
  std::optional<Snapshot> begun_since(int64_t oldest) const;
  std::shared_ptr<Job> start(int64_t oldest);
  int64_t refresh_alone(const RefreshOptions& options, int64_t oldest) const;
  Error still_running() const;

  std::shared_ptr<Backend> backend_;
  MirrorOptions options_;
  std::mutex mutex_;  // guards job_, its members and worker_
  std::condition_variable_any finished_;
  std::shared_ptr<Job> job_;
  std::jthread worker_;  // last, so that it stops first
};

}  // namespace erp_bridge::erp
