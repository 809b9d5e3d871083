#include "backends/knowledge/watch.h"

#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "backends/knowledge/document.h"

namespace erp_bridge::knowledge {
namespace {

using namespace std::chrono_literals;

// Some changes raise no event: all those made by another machine, and anywhere a write through a
// hard link or a memory map. So a quiet watch is believed only for a while.
constexpr auto kTrustOnLocalDisk = 60s;
constexpr auto kTrustElsewhere = 2s;

bool is_on_local_disk(const std::filesystem::path& folder) {
  constexpr int64_t kZfs = 0x2FC12FC1;
  constexpr std::array<int64_t, 7> kLocal = {EXT4_SUPER_MAGIC,
                                             XFS_SUPER_MAGIC,
                                             BTRFS_SUPER_MAGIC,
                                             TMPFS_MAGIC,
                                             OVERLAYFS_SUPER_MAGIC,
                                             F2FS_SUPER_MAGIC,
                                             kZfs};
  struct statfs status{};
  return ::statfs(folder.c_str(), &status) == 0 && std::ranges::count(kLocal, status.f_type) > 0;
}

}  // namespace

Watch::Watch() : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

void Watch::add(const std::filesystem::path& folder) {
  constexpr uint32_t kChanges =
      IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
  if (::inotify_add_watch(events_.get(), folder.c_str(), kChanges) < 0) changed_ = true;
  if (!is_on_local_disk(folder)) sees_everything_ = false;
}

bool Watch::saw_change() {
  alignas(inotify_event) std::array<char, 16384> buffer;
  for (ssize_t length = 0; (length = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + length;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      // A log that grows beside the documents is no reason to look again.
      if (event->mask != IN_MODIFY || event->len == 0 || is_document(event->name)) changed_ = true;
      at += sizeof(inotify_event) + event->len;
    }
  }
  return changed_ || std::chrono::steady_clock::now() - started_ >
                         (sees_everything_ ? kTrustOnLocalDisk : kTrustElsewhere);
}

void Watch::restart() {
  changed_ = false;
  sees_everything_ = true;
  started_ = std::chrono::steady_clock::now();
}

}  // namespace erp_bridge::knowledge
