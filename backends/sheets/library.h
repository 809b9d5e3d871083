#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "backends/sheets/sheet.h"
#include "backends/sheets/source.h"

namespace erp_bridge::sheets {

// One source's sheets, understood and kept for as long as their versions stand. Safe from any
// thread; methods throw Error.
class Library {
 public:
  // For what has no version. The further pages of a read take the copy that its first page was
  // cut from, for up to a minute: they then fit together, and cost no more of Google's quota.
  enum class Age { kFresh, kRecent };

  Library(std::unique_ptr<Source> source, DecimalMark mark)
      : source_(std::move(source)), mark_(mark) {}

  std::string place() const { return source_->place(); }
  std::vector<Tab> tabs(const Deadline& deadline, Age age = Age::kFresh);
  std::shared_ptr<const Sheet> sheet(const Tab& tab, const Deadline& deadline,
                                     Age age = Age::kFresh);

 private:
  struct Kept {
    std::string name;
    std::string version;
    Deadline::Clock::time_point read_at;
    std::shared_ptr<const Sheet> sheet;
  };

  std::shared_ptr<const Sheet> find(const Tab& tab, Age age);
  void keep(Kept kept);

  const std::unique_ptr<Source> source_;
  const DecimalMark mark_;
  std::mutex mutex_;      // guards the rest
  std::list<Kept> kept_;  // the one last used comes first
  std::vector<Tab> unversioned_tabs_;
  Deadline::Clock::time_point listed_at_;
};

}  // namespace erp_bridge::sheets
