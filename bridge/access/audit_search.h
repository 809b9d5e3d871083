#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace erp_bridge {

// An empty member lets every line through.
struct AuditFilter {
  std::string user;
  std::string tool;
  std::string status;
  // Times in UTC, as the log writes them, or the start of one. Both ends are included.
  std::string since;
  std::string until;
};

// A value for `since` or `until` from 2027-01-31, 2027-01-31T09:30, or an age such as 15m, 2h or
// 7d. Throws Error.
std::string audit_time(std::string_view text, std::chrono::system_clock::time_point now =
                                                  std::chrono::system_clock::now());

// Passes the matching lines of the log and its rotated files to `found`, newest first, until that
// returns false. Returns how many of the lines that it looked at were damaged. Throws Error.
size_t search_audit_log(const std::filesystem::path& log, const AuditFilter& filter,
                        const std::function<bool(std::string_view line)>& found);

}  // namespace erp_bridge
