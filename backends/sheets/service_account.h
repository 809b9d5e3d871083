#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "backends/common/deadline.h"
#include "backends/common/secret.h"

namespace erp_bridge::sheets {

struct AccessToken {
  Secret value;
  std::string account;  // the address that a spreadsheet must be shared with
};

// Signs in to Google with a key file, for reading spreadsheets only. Safe from any thread.
class ServiceAccount {
 public:
  explicit ServiceAccount(std::filesystem::path key_file) : key_file_(std::move(key_file)) {}

  // Renewed shortly before it expires. The file is read each time, so a key can be replaced.
  AccessToken token(const Deadline& deadline);

  // For a token that was refused before its time.
  void forget(const AccessToken& refused);

 private:
  const std::filesystem::path key_file_;
  std::timed_mutex mutex_;  // guards the rest, and is held while signing in
  AccessToken token_;
  // By the wall clock, which runs on while a laptop sleeps.
  std::chrono::system_clock::time_point renew_at_;
};

}  // namespace erp_bridge::sheets
