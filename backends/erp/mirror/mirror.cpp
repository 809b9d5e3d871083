#include "backends/erp/mirror/mirror.h"

#include <sqlite3.h>

#include "backends/erp/mirror/exact_sum.h"
#include "backends/erp/mirror/folder.h"
#include "backends/erp/mirror/store.h"
#include "backends/erp/time_zone.h"

namespace erp_bridge::erp {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

Error unusable(const fs::path& file, const sqlite::Failure& failure) {
  return Error("Cannot use the mirror {} ({}); check the space and rights in DATA_DIR.",
               file.string(), failure.what());
}

// A damaged file counts as none: the next refresh replaces it.
std::optional<Pass> pass_in(const fs::path& file, Slot slot) {
  std::error_code ignored;
  if (!fs::exists(file, ignored)) return std::nullopt;
  try {
    sqlite::Database database = open_mirror_store(file);
    return load_pass(database, slot);
  } catch (const sqlite::Failure& failure) {
    if (!is_damage(failure)) throw unusable(file, failure);
    return std::nullopt;
  }
}

Snapshot snapshot_of(const fs::path& file, const Pass& pass) {
  return {file, pass.as_of, pass.time_zone, pass.survey};
}

Text gap_in(const Survey& books, Collection collection) {
  const Text& why = books.of(collection).missing;
  return why ? fmt::format("The ERP gives no {}. {}", name_of(collection), *why) : Text();
}

Text gap_in_deliveries(const Survey& books) {
  const Text& why = books.deliveries_missing;
  return why ? "The ERP does not track deliveries. " + *why : Text();
}

int64_t refresh_file(Backend& backend, const fs::path& file, const RefreshOptions& options) {
  std::stop_token stop = options.stop;
  sqlite::Database database = open_mirror_store(file);
  // A commit lost to a power cut is only read again.
  database.execute(
      "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA journal_size_limit = "
      "8000000");
  constexpr int kStepsBetweenChecks = 10'000;
  sqlite3_progress_handler(
      database.handle(), kStepsBetweenChecks,
      [](void* token) { return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0; },
      &stop);
  return refresh(backend, database, options);
}

}  // namespace

Date Snapshot::today() const { return company_day(time_zone); }

void Snapshot::require(Collection collection) const {
  if (const Text gap = gap_in(books, collection)) throw Error("{}", *gap);
}

void Snapshot::require_deliveries() const {
  require(Collection::kOrders);
  if (const Text gap = gap_in_deliveries(books)) throw Error("{}", *gap);
}

std::vector<std::string> Snapshot::gaps() const {
  std::vector<std::string> all;
  for (const Collection each : kCollections) {
    if (const Text gap = gap_in(books, each)) all.push_back(*gap);
  }
  if (const Text gap = gap_in_deliveries(books)) all.push_back(*gap);
  return all;
}

sqlite::Database Snapshot::open() const {
  sqlite::Database database(file.string(), SQLITE_OPEN_READONLY);
  install_exact_sum(database);
  database.execute("PRAGMA busy_timeout = 10000; BEGIN; SELECT 1 FROM passes");
  return database;
}

Mirror::Mirror(std::shared_ptr<Backend> backend, MirrorOptions options)
    : backend_(std::move(backend)), options_(std::move(options)) {}

fs::path Mirror::file() const { return mirror_file(options_.folder, options_.connection); }

std::optional<Snapshot> Mirror::current() const {
  const fs::path path = file();
  const auto pass = pass_in(path, Slot::kFinished);
  return pass ? std::optional(snapshot_of(path, *pass)) : std::nullopt;
}

// One from the future, after the clock was set back, has no known age.
std::optional<Snapshot> Mirror::begun_since(int64_t oldest) const {
  const fs::path path = file();
  const auto pass = pass_in(path, Slot::kFinished);
  if (!pass || pass->began < oldest || pass->began > microseconds_now()) return std::nullopt;
  return snapshot_of(path, *pass);
}

int64_t Mirror::refresh_alone(const RefreshOptions& options, int64_t oldest) const {
  const fs::path path = file();
  const Descriptor lock = lock_mirror(path, options.stop);
  if (begun_since(oldest)) return 0;  // by another process, meanwhile
  const bool is_new = !current();
  for (bool replaced = false;; replaced = true) {
    try {
      const int64_t rows = refresh_file(*backend_, path, options);
      remove_abandoned_mirrors(path, is_new);
      return rows;
    } catch (const sqlite::Failure& failure) {
      if (replaced || !is_damage(failure)) throw unusable(path, failure);
      remove_mirror(path);
    }
  }
}

int64_t Mirror::sync(bool from_scratch, std::function<void(int64_t, int64_t)> on_progress) {
  return refresh_alone(
      {options_.timeout, options_.connection.time_zone, from_scratch, {}, std::move(on_progress)},
      INT64_MAX);
}

std::shared_ptr<Mirror::Job> Mirror::start(int64_t oldest) {
  auto job = std::make_shared<Job>();
  worker_ = std::jthread([this, job, oldest](std::stop_token stop) {
    std::exception_ptr failure;
    try {
      refresh_alone({options_.timeout, options_.connection.time_zone, false, std::move(stop)},
                    oldest);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    *job = {true, failure};
    finished_.notify_all();
  });
  return job;
}

Snapshot Mirror::ensure_fresh(const Deadline& deadline) {
  const int64_t oldest = microseconds_now() - options_.max_age / 1us;
  while (true) {
    if (auto snapshot = begun_since(oldest)) return std::move(*snapshot);
    std::unique_lock lock(mutex_);
    if (!job_ || job_->finished) job_ = start(oldest);
    const std::shared_ptr<Job> job = job_;
    const bool finished = finished_.wait_for(lock, deadline.stop_token(), deadline.remaining(),
                                             [&] { return job->finished; });
    lock.unlock();
    if (deadline.cancelled()) deadline.check("The mirror");
    if (!finished) throw still_running();
    if (job->failure) std::rethrow_exception(job->failure);
  }
}

Error Mirror::still_running() const {
  const auto pass = pass_in(file(), Slot::kRunning);
  const std::string progress = pass ? fmt::format("{} of {} records", pass->done, pass->total())
                                    : "waiting for the ERP to answer";
  return Error(
      "The mirror of the ERP is still being {} ({}); ask again shortly, or run `erp-bridge sync` "
      "to see it through.",
      current() ? "refreshed" : "filled", progress);
}

}  // namespace erp_bridge::erp
