#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/fields.h"
#include "backends/common/files.h"
#include "backends/common/json_reader.h"
#include "backends/common/secret.h"

namespace erp_bridge {

enum class CallStatus { kOk, kRejected, kError };
constexpr auto enum_names(CallStatus /*tag*/) { return names("ok", "rejected", "error"); }

struct AuditEntry {
  std::string_view user;
  std::string_view tool;
  JsonView arguments;
  CallStatus status = CallStatus::kOk;
  size_t rows = 0;
  std::chrono::microseconds duration{};
  std::string_view reason;
};

struct AuditOptions {
  std::filesystem::path path;
  bool demo = false;
  std::vector<Secret> secrets;  // kept out of the log wherever they turn up
  int64_t rotate_bytes = 0;     // 0 is never
};

// Appends one JSON line per call. Threads and processes may share the file, and it may be moved
// away or deleted at any time: the next line starts a new one. A full one is renamed to
// its name and the time, and none is ever deleted.
class AuditLog {
 public:
  explicit AuditLog(AuditOptions options) : options_(std::move(options)) {}

  // Throws Error unless the file can be opened, and has room for a line.
  void check();

  // The line is with the operating system, whole, on return. Otherwise throws Error.
  void record(const AuditEntry& entry);

 private:
  void open();
  std::optional<int64_t> size_if_current() const;
  bool rotate() const;
  void append(std::string_view line);

  const AuditOptions options_;
  std::mutex mutex_;
  Descriptor file_;  // guarded by mutex_, as is its identity:
  dev_t device_ = 0;
  ino_t inode_ = 0;
};

}  // namespace erp_bridge
