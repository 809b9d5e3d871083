#include "backends/knowledge/knowledge_base.h"

#include <sqlite3.h>

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::knowledge {
namespace {

// Of text, in one transaction. It bounds memory, and how long another process waits.
constexpr size_t kBatchBytes = size_t{4} << 20;

}  // namespace

KnowledgeBase::KnowledgeBase(std::unique_ptr<Shelf> shelf, std::filesystem::path index_file)
    : shelf_(std::move(shelf)), index_file_(std::move(index_file)) {}

KnowledgeBase::Result KnowledgeBase::search(std::string_view question, size_t most,
                                            const Deadline& deadline) {
  Result result;
  use_index([&] {
    refresh(deadline, false);
    result = {engine_->searcher.search(question, most), status_->problems.size()};
  });
  return result;
}

Status KnowledgeBase::check(const Deadline& deadline) {
  Status status;
  use_index([&] {
    status_.reset();
    refresh(deadline, true);
    status = *status_;
  });
  std::ranges::sort(status.problems, {}, &Problem::source);
  return status;
}

std::vector<std::string> KnowledgeBase::sources(const Deadline& deadline) const {
  std::vector<std::string> sources;
  for (const auto& entry : shelf_->list(deadline).stamps) sources.push_back(entry.first);
  return sources;
}

std::string KnowledgeBase::text_of(const std::string& source) const {
  try {
    return parse_document(source, shelf_->read(source)).text;
  } catch (const Refusal&) {
    throw Refusal("There is no document '{}'; take the uri from search_knowledge_base.",
                  excerpt(source));
  } catch (const Error& error) {
    throw Error("Cannot read '{}': {}", excerpt(source), error.what());
  }
}

void KnowledgeBase::use_index(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  try {
    if (!engine_) engine_.emplace(index_file_);
    work();
  } catch (const sqlite::Failure& failure) {
    engine_.reset();
    status_.reset();
    const bool is_damaged = failure.code == SQLITE_CORRUPT || failure.code == SQLITE_NOTADB;
    throw Error("Cannot use the search index {}: {}. {}", index_file_.string(), failure.what(),
                is_damaged ? "Delete that file; it is made again from the documents."
                           : "Check that its disk has room and can be written, and try again.");
  }
}

Update KnowledgeBase::update_for(const std::string& source, const std::string& stamp) const {
  try {
    return {source, stamp, passages_of(parse_document(source, shelf_->read(source)))};
  } catch (const Unavailable& error) {
    return {.source = source, .stamp = "", .problem = error.what()};
  } catch (const Error& error) {
    return {.source = source, .stamp = stamp, .problem = error.what()};
  }
}

void KnowledgeBase::refresh(const Deadline& deadline, bool retry) {
  std::optional<Listing> listing = shelf_->list_if_changed(deadline);
  if (!listing && status_) return;
  status_.reset();
  if (!listing) listing = shelf_->list(deadline);

  Index& index = engine_->index;
  std::map<std::string, std::string> indexed = index.stamps();
  if (retry) {
    for (const Problem& problem : index.problems()) indexed[problem.source].clear();
  }
  std::vector<Update> batch;
  for (const auto& entry : indexed) {
    if (!listing->stamps.contains(entry.first)) batch.push_back({entry.first});
  }
  size_t bytes = 0;
  size_t done = 0;
  for (const auto& [source, stamp] : listing->stamps) {
    ++done;
    const auto known = indexed.find(source);
    if (known != indexed.end() && known->second == stamp && !stamp.empty()) continue;
    batch.push_back(update_for(source, stamp));
    for (const Passage& passage : batch.back().passages) {
      bytes += passage.heading.size() + passage.text.size();
    }
    const bool must_stop = deadline.over() && done < listing->stamps.size();
    if (bytes < kBatchBytes && !must_stop) continue;
    index.apply(std::exchange(batch, {}));
    bytes = 0;
    if (must_stop) {
      throw Error(
          "The documents are still being indexed ({} of {} done). Search again to continue, or "
          "run `erp-bridge doctor`, which indexes them all.",
          done, listing->stamps.size());
    }
  }
  index.apply(batch);

  Status status{.problems = index.problems()};
  status.documents = done - std::min(done, status.problems.size());
  std::ranges::move(listing->problems, std::back_inserter(status.problems));
  status_ = std::move(status);
}

std::filesystem::path index_file_for(const std::filesystem::path& folder,
                                     const std::filesystem::path& state_dir) {
  const std::string name = (std::filesystem::absolute(folder) / "").lexically_normal();
  return state_dir / "knowledge" / fmt::format("{:016x}.sqlite", std::hash<std::string>()(name));
}

}  // namespace erp_bridge::knowledge
