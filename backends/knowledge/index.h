#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "backends/common/sqlite.h"
#include "backends/knowledge/analyzer.h"
#include "backends/knowledge/passages.h"
#include "backends/knowledge/shelf.h"

namespace erp_bridge::knowledge {

// One term in one passage, with all that ranking needs, so that a term costs one read.
struct Posting {
  uint32_t passage = 0;
  uint16_t in_heading = 0;
  uint16_t in_text = 0;
  uint16_t heading_length = 0;  // in terms
  uint16_t text_length = 0;
};

struct Totals {
  int64_t passages = 0;
  int64_t heading_terms = 0;
  int64_t text_terms = 0;
};

struct Located {
  std::string source;
  Passage passage;
};

// What is now known of a file. Without a stamp, it is gone.
struct Update {
  std::string source;
  std::optional<std::string> stamp;
  std::vector<Passage> passages;
  std::optional<std::string> problem;
};

// An inverted index in SQLite, which processes may share. FTS5 is not used, because its ranking
// can weigh neither the words of a question nor the lengths of headings. Belongs to one thread at
// a time. Methods throw sqlite::Failure.
class Index {
 public:
  // In memory, if `file` is empty.
  Index(const std::filesystem::path& file, Analyzer& analyzer);

  // While one lives, reads see the index as it was at one moment.
  class Snapshot {
   public:
    explicit Snapshot(Index& index);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    ~Snapshot();

    const Totals& totals() const { return totals_; }

   private:
    Index& index_;
    Totals totals_;
  };

  // In the order of their passages.
  std::vector<Posting> postings(const std::string& term);
  std::optional<Located> passage(uint32_t id);

  std::map<std::string, std::string> stamps();
  std::vector<Problem> problems();

  // All or none.
  void apply(const std::vector<Update>& updates);

 private:
  struct Changes {
    std::unordered_map<std::string, std::vector<Posting>> added;  // has every term that changes
    std::set<uint32_t> removed;
    Totals totals;
  };

  std::unordered_map<std::string, Posting> postings_of(const std::string& source,
                                                       const Passage& passage, uint32_t id);
  void write_postings(const Changes& changes);

  Analyzer& analyzer_;
  sqlite::Database database_;
  sqlite::Statement totals_;
  sqlite::Statement postings_;
  sqlite::Statement passage_;
};

}  // namespace erp_bridge::knowledge
