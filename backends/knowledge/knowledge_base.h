#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "backends/knowledge/search.h"
#include "backends/knowledge/shelf.h"

namespace erp_bridge::knowledge {

struct Status {
  size_t documents = 0;  // that are searched
  std::vector<Problem> problems;
};

// A shelf of documents and its index, which every search first brings up to date. Opens nothing
// until it is used. Safe from any thread. Methods throw Error.
class KnowledgeBase {
 public:
  // The index is kept in memory if `index_file` is empty.
  KnowledgeBase(std::unique_ptr<Shelf> shelf, std::filesystem::path index_file);

  struct Result {
    Answer answer;
    size_t unread_files = 0;
  };
  Result search(std::string_view question, size_t most, const Deadline& deadline);

  // Tries the files that could not be read once more.
  Status check(const Deadline& deadline);

  std::vector<std::string> sources(const Deadline& deadline) const;

  // Throws Refusal if there is no such document.
  std::string text_of(const std::string& source) const;

 private:
  struct Engine {
    explicit Engine(const std::filesystem::path& file) : index(file, analyzer) {}

    Analyzer analyzer;
    Index index;
    Searcher searcher{index, analyzer};
  };

  void use_index(const std::function<void()>& work);
  void refresh(const Deadline& deadline, bool retry);
  Update update_for(const std::string& source, const std::string& stamp) const;

  const std::unique_ptr<Shelf> shelf_;
  const std::filesystem::path index_file_;

  std::mutex mutex_;  // guards what follows
  std::optional<Engine> engine_;
  std::optional<Status> status_;  // empty unless the last refresh came to its end
};

// Where the index of `folder` goes: each folder has its own.
std::filesystem::path index_file_for(const std::filesystem::path& folder,
                                     const std::filesystem::path& state_dir);

}  // namespace erp_bridge::knowledge
