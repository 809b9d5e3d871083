#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "bridge/access/rate_limit.h"
#include "bridge/access/signing_key.h"

namespace erp_bridge {

struct IssuerOptions {
  std::string issuer;  // exactly as its tokens spell it
  std::filesystem::path ca_file;
  std::chrono::seconds refresh_after = std::chrono::minutes(5);
  // While the issuer is down, the keys that it last gave are used for this long.
  std::chrono::seconds usable_for = std::chrono::hours(24);
};

// The keys that an OAuth issuer publishes, fetched when first needed, when they have aged, and
// when a token names one that is not among them. Thread safe.
class IssuerKeys {
 public:
  using Keys = std::shared_ptr<const std::vector<SigningKey>>;

  static constexpr int64_t kFetchesPerMinute = 6;

  // Contacts nothing. Throws Error if the issuer is not an https or loopback URL.
  explicit IssuerKeys(IssuerOptions options);

  const std::string& issuer() const { return options_.issuer; }

  // They may lack `wanted_id` all the same. Throws Error if there are none to be had.
  Keys get(std::string_view wanted_id);

 private:
  struct Fetched {
    Keys keys;
    RateLimit::Clock::time_point time;
    std::string failure;  // of the latest attempt
  };

  Fetched latest() const;
  void refresh();
  std::vector<SigningKey> fetch() const;

  const IssuerOptions options_;
  RateLimit fetches_{kFetchesPerMinute};
  std::mutex fetching_;
  mutable std::mutex mutex_;
  Fetched latest_;  // guarded by mutex_
};

}  // namespace erp_bridge
