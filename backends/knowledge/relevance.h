#pragma once

// Whether a passage answers a question at all. A score cannot tell, since its scale differs from
// one folder and question to the next. What can is the share of the question that is covered.

#include <string>
#include <vector>

#include "backends/knowledge/ranking.h"

namespace erp_bridge::knowledge {

struct Candidate {
  uint32_t passage = 0;
  std::vector<std::string> heading_terms;
  std::vector<std::string> text_terms;
};

bool answers(const Candidate& candidate, const std::vector<Matches>& question,
             const Totals& totals);

// Whether the passage has one of the question's subject words; any word, if it has only general
// ones.
bool is_on_subject(uint32_t passage, const std::vector<Matches>& question);

// For a question about one kind of a thing, such as "paternity leave": whether `best` has both
// words and `passage` lacks the first.
bool is_about_another_kind(uint32_t passage, uint32_t best, const std::vector<Matches>& question);

}  // namespace erp_bridge::knowledge
