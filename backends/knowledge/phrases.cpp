#include "backends/knowledge/phrases.h"

#include <algorithm>
#include <iterator>

namespace erp_bridge::knowledge {

std::vector<Posting> postings_of(const std::string& phrase, Index& index, Analyzer& analyzer) {
  const size_t space = phrase.find(' ');
  const std::string first = phrase.substr(0, space);
  std::vector<Posting> firsts = index.postings(first);
  if (space == std::string::npos || firsts.empty()) return firsts;
  const std::string second = phrase.substr(space + 1);
  std::vector<Posting> both;
  std::ranges::set_intersection(index.postings(second), firsts, std::back_inserter(both), {},
                                &Posting::passage, &Posting::passage);
  // The index has no positions, so the likeliest passages are read to see.
  constexpr size_t kMostRead = 24;
  std::ranges::stable_sort(both, std::greater(), [](const Posting& posting) {
    return std::pair(posting.in_heading, posting.in_text);
  });
  both.resize(std::min(both.size(), kMostRead));
  const auto count_in = [&](std::string_view text) {
    const std::vector<std::string> terms = analyzer.terms_of(text);
    uint16_t count = 0;
    for (size_t i = 1; i < terms.size(); ++i) {
      if (terms[i - 1] == first && terms[i] == second) ++count;
    }
    return count;
  };
  for (Posting& posting : both) {
    const Passage passage = index.passage(posting.passage).value_or(Located()).passage;
    posting.in_heading = count_in(passage.heading);
    posting.in_text = count_in(passage.text);
  }
  std::erase_if(both,
                [](const Posting& posting) { return posting.in_heading + posting.in_text == 0; });
  std::ranges::sort(both, {}, &Posting::passage);
  return both;
}

}  // namespace erp_bridge::knowledge
