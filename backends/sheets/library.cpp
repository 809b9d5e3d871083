#include "backends/sheets/library.h"

#include <algorithm>

#include "backends/common/error.h"

namespace erp_bridge::sheets {
namespace {

constexpr size_t kKeptBytes = size_t{128} << 20;
constexpr size_t kKeptSheets = 64;

bool will_do(Library::Age age, Deadline::Clock::time_point read_at) {
  return age == Library::Age::kRecent && Deadline::Clock::now() - read_at < std::chrono::minutes(1);
}

}  // namespace

std::vector<Tab> Library::tabs(const Deadline& deadline, Age age) {
  std::unique_lock lock(mutex_);
  if (!unversioned_tabs_.empty() && will_do(age, listed_at_)) return unversioned_tabs_;
  lock.unlock();
  std::vector<Tab> listed = source_->list(deadline);
  if (!listed.empty() && listed.front().version.empty()) {
    lock.lock();
    unversioned_tabs_ = listed;
    listed_at_ = Deadline::Clock::now();
  }
  return listed;
}

std::shared_ptr<const Sheet> Library::sheet(const Tab& tab, const Deadline& deadline, Age age) {
  if (auto kept = find(tab, age)) return kept;
  try {
    if (!tab.problem.empty()) throw Error("{}", tab.problem);
    // The name of a workbook's only tab leaves out the tab's own title.
    const std::string name = tab.name.ends_with(tab.title) ? tab.name : tab.name + "/" + tab.title;
    auto sheet =
        std::make_shared<const Sheet>(Sheet::understand(source_->read(tab, deadline), name, mark_));
    keep({tab.name, tab.version, Deadline::Clock::now(), sheet});
    return sheet;
  } catch (const Error& error) {
    throw Error("Cannot read the sheet '{}': {}", tab.name, error.what());
  }
}

std::shared_ptr<const Sheet> Library::find(const Tab& tab, Age age) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(kept_, tab.name, &Kept::name);
  if (found == kept_.end() || found->version != tab.version) return nullptr;
  if (tab.version.empty() && !will_do(age, found->read_at)) return nullptr;
  kept_.splice(kept_.begin(), kept_, found);
  return found->sheet;
}

void Library::keep(Kept kept) {
  const std::lock_guard lock(mutex_);
  std::erase_if(kept_, [&](const Kept& each) { return each.name == kept.name; });
  kept_.push_front(std::move(kept));
  size_t bytes = 0;
  size_t count = 0;
  std::erase_if(kept_, [&](const Kept& each) {
    bytes += each.sheet->grid.bytes();
    ++count;
    return count > 1 && (bytes > kKeptBytes || count > kKeptSheets);
  });
}

}  // namespace erp_bridge::sheets
