#include "backends/erp/mirror/mirror.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <sqlite3.h>
#include <sys/file.h>

#include "backends/common/files.h"
#include "backends/common/json_writer.h"
#include "backends/erp/mirror/exact_sum.h"
#include "backends/erp/mirror/schema.h"
#include "backends/erp/mirror/store.h"
#include "backends/erp/time_zone.h"

namespace erp_bridge::erp {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Held until it is closed, or the process dies.
Descriptor lock_beside(const fs::path& file, const std::stop_token& stop) {
  create_private_directories(file.parent_path());
  const std::string name = file.string() + ".lock";
  Descriptor lock(::open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  while (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw Error("Cannot lock {}: {}.", name, last_system_error());
    const Deadline pause({}, stop);
    pause.sleep(20ms);
    pause.check("Another sync");
  }
  return lock;
}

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

Date Snapshot::today() const { return day_in(time_zone.value_or(""), now()); }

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

// Named after all that decides its content, the tables' layout too.
fs::path Mirror::file() const {
  const Connection& to = options_.connection;
  JsonWriter owner;
  for (const std::string& part :
       {to.url.origin, to.url.path, to.url.query, to.url.fragment, to.database, to.username,
        to.api_key.reveal(), to.company, options_.time_zone.value_or("")}) {
    owner.string(part);
  }
  for (const MirrorTable& table : mirror_tables()) {
    owner.string(table.create_sql("") + table.index_sql());
  }
  const std::string text = owner.take();
  std::array<uint64_t, SHA256_DIGEST_LENGTH / sizeof(uint64_t)> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return options_.folder / fmt::format("{:016x}.sqlite", digest[0]);
}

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
  const Descriptor lock = lock_beside(path, options.stop);
  if (begun_since(oldest)) return 0;  // by another process, meanwhile
  for (bool replaced = false;; replaced = true) {
    try {
      return refresh_file(*backend_, path, options);
    } catch (const sqlite::Failure& failure) {
      if (replaced || !is_damage(failure)) throw unusable(path, failure);
      std::error_code ignored;
      for (const char* suffix : {"-wal", "-shm", ""}) fs::remove(path.string() + suffix, ignored);
    }
  }
}

int64_t Mirror::sync(bool from_scratch, std::function<void(int64_t, int64_t)> on_progress) {
  return refresh_alone(
      {options_.timeout, options_.time_zone, from_scratch, {}, std::move(on_progress)}, INT64_MAX);
}

std::shared_ptr<Mirror::Job> Mirror::start(int64_t oldest) {
  auto job = std::make_shared<Job>();
  worker_ = std::jthread([this, job, oldest](std::stop_token stop) {
    std::exception_ptr failure;
    try {
      refresh_alone({options_.timeout, options_.time_zone, false, std::move(stop)}, oldest);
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
