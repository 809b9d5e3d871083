#include "bridge/access/audit_log.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backends/common/date.h"
#include "backends/common/text.h"
#include "bridge/access/audit_line.h"

namespace erp_bridge {
namespace {

constexpr off_t kUsualLine = 1 << 10;
constexpr off_t kLongestLine = 128 << 10;

Error cannot_write(const std::filesystem::path& path, std::string_view cause) {
  return Error(
      "The audit log {} cannot be written ({}), and no call goes unrecorded; make room "
      "there, or set AUDIT_LOG to a writable file.",
      path.string(), cause);
}

// Keeps other processes from writing to the file or rotating it.
class FileLock {
 public:
  explicit FileLock(const Descriptor& file) : file_(file.get()) { ::flock(file_, LOCK_EX); }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { ::flock(file_, LOCK_UN); }

 private:
  int file_;
};

}  // namespace

void AuditLog::check() {
  const std::lock_guard lock(mutex_);
  if (!file_ || !size_if_current()) open();
  // A file can be opened on a full disk, so room for the longest line is set aside as well.
  const off_t end = size_if_current().value_or(0);
  const bool disk_is_full = ::fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, end, kLongestLine) != 0 &&
                            (errno == ENOSPC || errno == EDQUOT);
  if (disk_is_full || ::write(file_.get(), "", 0) < 0) {
    throw cannot_write(options_.path, last_system_error());
  }
  rlimit file_size{};
  ::getrlimit(RLIMIT_FSIZE, &file_size);
  if (file_size.rlim_cur < static_cast<rlim_t>(end + kUsualLine)) {
    throw cannot_write(options_.path, "it has reached this process's file size limit");
  }
}

void AuditLog::record(const AuditEntry& entry) {
  const std::string line = audit_line(entry, options_);
  const std::lock_guard lock(mutex_);
  if (!file_) open();
  // If the file keeps being moved, the line goes to the one last opened.
  constexpr int kAttempts = 100;
  for (int attempt = 1;; ++attempt, open()) {
    const FileLock others_wait(file_);
    const std::optional<int64_t> size = size_if_current();
    const bool full = options_.rotate_bytes > 0 && size >= options_.rotate_bytes;
    if (attempt < kAttempts && (!size || (full && rotate()))) continue;
    append(line);
    return;
  }
}

std::optional<int64_t> AuditLog::size_if_current() const {
  struct stat status{};
  const bool current = ::stat(options_.path.c_str(), &status) == 0 && status.st_dev == device_ &&
                       status.st_ino == inode_;
  return current ? std::optional(status.st_size) : std::nullopt;
}

// If it cannot be renamed, the file simply grows. A link, such as /dev/stdout, is not ours to move.
bool AuditLog::rotate() const {
  namespace fs = std::filesystem;
  const fs::path old = options_.path.string() + "." + replace_all(timestamp_now(), ":", "");
  std::error_code failure;
  if (fs::is_symlink(options_.path, failure) || fs::exists(old, failure)) return false;
  fs::rename(options_.path, old, failure);
  return !failure;
}

void AuditLog::open() {
  struct stat status{};
  try {
    create_private_directories(options_.path.parent_path());
  } catch (const Error&) {
    throw cannot_write(options_.path, "its folder cannot be created");
  }
  file_ = Descriptor(
      ::open(options_.path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file_ || ::fstat(file_.get(), &status) != 0) {
    throw cannot_write(options_.path, last_system_error());
  }
  device_ = status.st_dev;
  inode_ = status.st_ino;
}

void AuditLog::append(std::string_view line) {
  std::string failure;
  size_t written = 0;
  while (written < line.size() && failure.empty()) {
    const ssize_t length = ::write(file_.get(), line.data() + written, line.size() - written);
    if (length < 0) {
      failure = last_system_error();
    } else {
      written += static_cast<size_t>(length);
    }
  }
  if (!failure.empty() && written > 0) {
    // Under the lock, a half-written line can be taken back without harm to another process's.
    const off_t line_start = ::lseek(file_.get(), 0, SEEK_END) - static_cast<off_t>(written);
    if (::ftruncate(file_.get(), line_start) != 0) failure += "; its last line is incomplete";
  }
  if (!failure.empty()) throw cannot_write(options_.path, failure);
}

}  // namespace erp_bridge
