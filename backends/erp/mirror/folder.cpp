#include "backends/erp/mirror/folder.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <sqlite3.h>
#include <sys/file.h>

#include "backends/common/json_writer.h"
#include "backends/erp/mirror/schema.h"
#include "backends/erp/mirror/store.h"

namespace erp_bridge::erp {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view kExtension = ".sqlite";
constexpr std::chrono::days kLongestRest{30};

std::string digest_of(const std::vector<std::string>& parts) {
  JsonWriter all;
  for (const std::string& part : parts) all.string(part);
  const std::string text = all.take();
  std::array<uint64_t, SHA256_DIGEST_LENGTH / sizeof(uint64_t)> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return fmt::format("{:016x}", digest[0]);
}

std::string books_of(const fs::path& file) {
  const std::string name = file.filename();
  return name.substr(0, name.find('-'));
}

// Empty while another holds it.
Descriptor try_lock(const fs::path& file) {
  const std::string name = file.string() + ".lock";
  Descriptor lock(::open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno != EWOULDBLOCK) throw Error("Cannot lock {}: {}.", name, last_system_error());
  return Descriptor();
}

// A refresh may have reached only the log.
bool has_rested_long(const fs::path& file) {
  std::error_code ignored;
  const auto written = std::max(fs::last_write_time(file, ignored),
                                fs::last_write_time(file.string() + "-wal", ignored));
  return written < fs::file_time_type::clock::now() - kLongestRest;
}

// With a write-ahead log, even an idle connection stands in the way of an exclusive one.
bool is_open(const fs::path& file) try {
  sqlite::Database(file.string(), SQLITE_OPEN_READWRITE)
      .execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
  return false;
} catch (const sqlite::Failure& failure) {
  return !is_damage(failure);
}

}  // namespace

fs::path mirror_file(const fs::path& folder, const Connection& owner) {
  const Url& url = owner.url;
  const std::string books =
      digest_of({url.origin, url.path, url.query, url.fragment, owner.database, owner.company});
  std::vector<std::string> view = {owner.username, owner.api_key.reveal(),
                                   owner.time_zone.value_or("")};
  for (const MirrorTable& table : mirror_tables()) {
    view.push_back(table.create_sql("") + table.index_sql());
  }
  return folder / fmt::format("{}-{}{}", books, digest_of(view), kExtension);
}

Descriptor lock_mirror(const fs::path& file, const std::stop_token& stop) {
  create_private_directories(file.parent_path());
  while (true) {
    if (Descriptor lock = try_lock(file)) return lock;
    const Deadline pause({}, stop);
    pause.sleep(20ms);
    pause.check("Another sync");
  }
}

void remove_mirror(const fs::path& file) {
  std::error_code ignored;
  for (const char* suffix : {"-wal", "-shm", ""}) fs::remove(file.string() + suffix, ignored);
}

void remove_abandoned_mirrors(const fs::path& file, bool is_new) {
  std::error_code ignored;
  for (const fs::path& other : fs::directory_iterator(file.parent_path(), ignored)) {
    if (other.extension() != kExtension || other == file) continue;
    const bool is_replaced = is_new && books_of(other) == books_of(file);
    if (!is_replaced && !has_rested_long(other)) continue;
    if (const Descriptor lock = try_lock(other); lock && !is_open(other)) remove_mirror(other);
  }
}

}  // namespace erp_bridge::erp
