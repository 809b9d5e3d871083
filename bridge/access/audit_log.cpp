#include "bridge/access/audit_log.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bridge/access/audit_line.h"

namespace erp_bridge {
namespace {

Error cannot_write(const std::filesystem::path& path, std::string_view cause) {
  return Error(
      "The audit log {} cannot be written ({}), and no call goes unrecorded; make room "
      "there, or set AUDIT_LOG to a writable file.",
      path.string(), cause);
}

}  // namespace

void AuditLog::check() {
  const std::lock_guard lock(mutex_);
  open_current_file();
}

void AuditLog::record(const AuditEntry& entry) {
  const std::string line = audit_line(entry, options_);
  const std::lock_guard lock(mutex_);
  open_current_file();
  append(line);
}

void AuditLog::open_current_file() {
  struct stat status{};
  if (file_ && ::stat(options_.path.c_str(), &status) == 0 && status.st_dev == device_ &&
      status.st_ino == inode_) {
    return;
  }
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
  // The lock lets a half-written line be taken back without harm to another process's.
  ::flock(file_.get(), LOCK_EX);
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
    const off_t line_start = ::lseek(file_.get(), 0, SEEK_END) - static_cast<off_t>(written);
    if (::ftruncate(file_.get(), line_start) != 0) failure += "; its last line is incomplete";
  }
  ::flock(file_.get(), LOCK_UN);
  if (!failure.empty()) throw cannot_write(options_.path, failure);
}

}  // namespace erp_bridge
