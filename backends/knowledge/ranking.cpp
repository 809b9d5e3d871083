#include "backends/knowledge/ranking.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "backends/knowledge/phrases.h"

namespace erp_bridge::knowledge {
namespace {

constexpr double kSaturation = 1.2;        // BM25's k1
constexpr double kTextLengthEffect = 0.8;  // its b
constexpr double kHeadingLengthEffect = 0.75;
constexpr double kHeadingWeight = 3;
constexpr double kSynonymWeight = 0.5;
constexpr double kGeneralWordWeight = 0.4;
// For a heading that consists of the question's words and nothing else.
constexpr double kWholeHeadingBonus = 0.35;

double idf_of(double passages_with_term, double passages) {
  return std::log(1 + (passages - passages_with_term + 0.5) / (passages_with_term + 0.5));
}

double per_length(double count, double length, double average, double effect) {
  return count == 0 ? 0 : count / (1 - effect + effect * length / average);
}

void add_occurrences(std::vector<Occurrence>& list, const std::vector<Posting>& postings,
                     double weight, const Totals& totals) {
  const auto passages = static_cast<double>(totals.passages);
  const double heading_length = static_cast<double>(totals.heading_terms) / passages;
  const double text_length = static_cast<double>(totals.text_terms) / passages;
  std::vector<Occurrence> merged;
  merged.reserve(list.size() + postings.size());
  auto old = list.begin();
  for (const Posting& posting : postings) {
    while (old != list.end() && old->passage < posting.passage) merged.push_back(*old++);
    const bool is_listed = old != list.end() && old->passage == posting.passage;
    Occurrence& occurrence = merged.emplace_back(is_listed ? *old++ : Occurrence{posting.passage});
    occurrence.frequency +=
        weight * (kHeadingWeight * per_length(posting.in_heading, posting.heading_length,
                                              heading_length, kHeadingLengthEffect) +
                  per_length(posting.in_text, posting.text_length, text_length, kTextLengthEffect));
    if (posting.in_heading > 0) {
      occurrence.share_of_heading =
          std::max(occurrence.share_of_heading, weight / posting.heading_length);
    }
  }
  merged.insert(merged.end(), old, list.end());
  list = std::move(merged);
}

std::optional<uint32_t> first_passage_in(const std::vector<std::span<const Occurrence>>& lists) {
  std::optional<uint32_t> first;
  for (const auto list : lists) {
    if (!list.empty()) first = std::min(first.value_or(UINT32_MAX), list.front().passage);
  }
  return first;
}

}  // namespace

double Matches::frequency_in(uint32_t passage) const {
  const auto found = std::ranges::lower_bound(occurrences, passage, {}, &Occurrence::passage);
  return found != occurrences.end() && found->passage == passage ? found->frequency : 0;
}

Matches find_matches(Keyword keyword, Index& index, Analyzer& analyzer, const Totals& totals) {
  Matches matches{std::move(keyword)};
  add_occurrences(matches.occurrences, postings_of(matches.keyword.term, index, analyzer), 1,
                  totals);
  const size_t exact = matches.occurrences.size();
  for (const std::string& synonym : matches.keyword.synonyms) {
    add_occurrences(matches.occurrences, postings_of(synonym, index, analyzer), kSynonymWeight,
                    totals);
  }
  const auto passages = static_cast<double>(totals.passages);
  matches.idf =
      idf_of(static_cast<double>(exact > 0 ? exact : matches.occurrences.size()), passages);
  matches.rarity = std::min(1.0, matches.idf / idf_of(1, passages));
  return matches;
}

std::vector<Ranked> rank(const std::vector<Matches>& question, size_t most) {
  std::vector<std::span<const Occurrence>> unread;
  unread.reserve(question.size());
  for (const Matches& matches : question) unread.emplace_back(matches.occurrences);
  // Each list is in the passages' order, so one pass over them all scores every passage.
  std::vector<Ranked> all;
  while (const auto passage = first_passage_in(unread)) {
    double score = 0;
    double share = 0;
    for (size_t i = 0; i < unread.size(); ++i) {
      if (unread[i].empty() || unread[i].front().passage != *passage) continue;
      const Occurrence& found = unread[i].front();
      const double weight =
          question[i].idf * (question[i].keyword.is_general ? kGeneralWordWeight : 1);
      score += weight * found.frequency * (kSaturation + 1) / (found.frequency + kSaturation);
      share = std::min(1.0, share + found.share_of_heading);
      unread[i] = unread[i].subspan(1);
    }
    all.push_back({*passage, score * (1 + kWholeHeadingBonus * share * share)});
  }
  std::vector<Ranked> best(std::min(most, all.size()));
  std::ranges::partial_sort_copy(all, best, [](const Ranked& a, const Ranked& b) {
    return a.score != b.score ? a.score > b.score : a.passage < b.passage;
  });
  return best;
}

}  // namespace erp_bridge::knowledge
