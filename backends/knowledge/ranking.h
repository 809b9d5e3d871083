#pragma once

// BM25F over two fields, heading and text.

#include <cstdint>
#include <vector>

#include "backends/knowledge/index.h"
#include "backends/knowledge/question.h"

namespace erp_bridge::knowledge {

struct Occurrence {
  uint32_t passage = 0;
  double frequency = 0;  // 1 for a single mention in a text of average length
  double share_of_heading = 0;
};

// A keyword, and where it or a synonym occurs.
struct Matches {
  Keyword keyword;
  double idf = 0;
  double rarity = 0;  // the idf as a share of that of a term in one passage; at most 1
  std::vector<Occurrence> occurrences;  // by passage

  double frequency_in(uint32_t passage) const;
};

struct Ranked {
  uint32_t passage = 0;
  double score = 0;
};

Matches find_matches(Keyword keyword, Index& index, Analyzer& analyzer, const Totals& totals);

// The best first.
std::vector<Ranked> rank(const std::vector<Matches>& question, size_t most);

}  // namespace erp_bridge::knowledge
