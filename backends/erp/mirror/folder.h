#pragma once

// The folder of mirrors: which file is whose, who may write to it, and when it goes.

#include <filesystem>
#include <stop_token>

#include "backends/common/files.h"
#include "backends/erp/connection.h"

namespace erp_bridge::erp {

// Named after all that decides its content, the tables' layout too.
std::filesystem::path mirror_file(const std::filesystem::path& folder, const Connection& owner);

// Waits for the right to refresh it, which is held until the result is closed or the process dies.
Descriptor lock_mirror(const std::filesystem::path& file, const std::stop_token& stop);

// The caller holds its lock.
void remove_mirror(const std::filesystem::path& file);

// Mirrors hold personal data, so those left behind are deleted: any that has not been refreshed for
// a month and, if `file` is new, the others of the same books. One that is open stays.
void remove_abandoned_mirrors(const std::filesystem::path& file, bool is_new);

}  // namespace erp_bridge::erp
