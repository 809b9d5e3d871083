#include "backends/knowledge/relevance.h"

#include <algorithm>
#include <cmath>

namespace erp_bridge::knowledge {
namespace {

// What a word weighs in the question, beside its rarity. A missing qualifier turns the question
// into another one: a page on health insurance says nothing of pet insurance.
constexpr double kGeneralWordWeight = 0.3;
constexpr double kMissingVerbWeight = 0.7;
constexpr double kMissingQualifierWeight = 2;

// A word counts for less when it stands apart from the question's other words.
constexpr size_t kNearby = 2;  // terms
constexpr double kApartCredit = 0.75;

// A large folder has some page with half of any question in it, so more is asked of it.
constexpr double kSmallFolder = 300;  // passages
constexpr double kLargeFolder = 5000;
constexpr double kCoverageInSmallFolder = 0.4;
constexpr double kCoverageInLargeFolder = 0.65;

// More again of a passage that lacks a subject word and has none in its heading.
constexpr double kCoverageForPassingMention = 0.05;

// No passage repeats most of a long question, so for one it is enough to share rare words. The
// evidence is counted in words that occur in a single passage.
constexpr double kEvidenceNeeded = 2.4;
constexpr double kEvidenceWaivedPerWord = 0.3;
constexpr double kLeastEvidenceNeeded = 0.9;
constexpr double kLeastCoverage = 0.1;

bool is_subject(const Matches& matches) { return !matches.keyword.is_general; }

bool stands_for(const std::string& term, const Keyword& keyword) {
  const auto has_term = [&](std::string_view phrase) {
    const size_t space = phrase.find(' ');
    return phrase.substr(0, space) == term || phrase.substr(space + 1) == term;
  };
  return has_term(keyword.term) || std::ranges::any_of(keyword.synonyms, has_term);
}

// For each keyword, whether it is in the heading or close to another one.
std::vector<bool> prominent_keywords(const Candidate& candidate,
                                     const std::vector<Matches>& question) {
  const auto keyword_of = [&](const std::string& term) {
    const auto found = std::ranges::find_if(
        question, [&](const Matches& matches) { return stands_for(term, matches.keyword); });
    return static_cast<size_t>(found - question.begin());
  };
  const size_t none = question.size();
  std::vector<bool> prominent(none + 1);
  for (const std::string& term : candidate.heading_terms) prominent[keyword_of(term)] = true;
  size_t last = none;
  size_t distance = 0;
  for (const std::string& term : candidate.text_terms) {
    ++distance;
    const size_t keyword = keyword_of(term);
    if (keyword == none) continue;
    if (last != none && last != keyword && distance <= kNearby) {
      prominent[last] = true;
      prominent[keyword] = true;
    }
    last = keyword;
    distance = 0;
  }
  return prominent;
}

// Three quarters for a single mention, and full for two or a heading.
double credit_for(double frequency) { return std::min(1.0, 1.5 * frequency / (frequency + 1)); }

bool heading_has_subject(const Candidate& candidate, const std::vector<Matches>& question) {
  return std::ranges::any_of(question, [&](const Matches& matches) {
    return is_subject(matches) &&
           std::ranges::any_of(candidate.heading_terms,
                               [&](const auto& term) { return stands_for(term, matches.keyword); });
  });
}

double weight_when_missing(const Keyword& keyword) {
  if (keyword.is_qualifier) return kMissingQualifierWeight;
  return keyword.is_verb && !keyword.is_general ? kMissingVerbWeight : 1;
}

double coverage_needed(const Totals& totals) {
  const double size = std::log(static_cast<double>(totals.passages) / kSmallFolder) /
                      std::log(kLargeFolder / kSmallFolder);
  return std::lerp(kCoverageInSmallFolder, kCoverageInLargeFolder, std::clamp(size, 0.0, 1.0));
}

}  // namespace

bool is_on_subject(uint32_t passage, const std::vector<Matches>& question) {
  return std::ranges::none_of(question, is_subject) ||
         std::ranges::any_of(question, [&](const Matches& matches) {
           return is_subject(matches) && matches.frequency_in(passage) > 0;
         });
}

bool is_about_another_kind(uint32_t passage, uint32_t best, const std::vector<Matches>& question) {
  return std::ranges::count_if(question, is_subject) == 2 &&
         std::ranges::all_of(question,
                             [&](const Matches& matches) {
                               return !is_subject(matches) || matches.frequency_in(best) > 0;
                             }) &&
         std::ranges::any_of(question, [&](const Matches& matches) {
           return matches.keyword.is_qualifier && matches.frequency_in(passage) == 0;
         });
}

bool answers(const Candidate& candidate, const std::vector<Matches>& question,
             const Totals& totals) {
  if (!is_on_subject(candidate.passage, question)) return false;
  const auto subjects = static_cast<double>(std::ranges::count_if(question, is_subject));
  const std::vector<bool> prominent = prominent_keywords(candidate, question);
  double covered = 0;
  double asked = 0;
  double evidence = 0;
  int subjects_found = 0;
  for (size_t i = 0; i < question.size(); ++i) {
    const Matches& matches = question[i];
    const double weight =
        std::pow(matches.rarity, 0.25) * (is_subject(matches) ? 1 : kGeneralWordWeight);
    const double frequency = matches.frequency_in(candidate.passage);
    asked += weight * (frequency > 0 ? 1 : weight_when_missing(matches.keyword));
    const double credit = credit_for(frequency) * (prominent[i] || subjects < 2 ? 1 : kApartCredit);
    covered += weight * credit;
    if (frequency > 0 && is_subject(matches)) {
      evidence += std::sqrt(matches.rarity) * credit;
      ++subjects_found;
    }
  }
  const double coverage = covered / asked;
  const double evidence_needed =
      std::max(kLeastEvidenceNeeded, kEvidenceNeeded - kEvidenceWaivedPerWord * subjects);
  const bool is_in_passing = subjects_found < subjects && !heading_has_subject(candidate, question);
  return coverage >= coverage_needed(totals) + (is_in_passing ? kCoverageForPassingMention : 0) ||
         (subjects_found > 1 && evidence >= evidence_needed && coverage >= kLeastCoverage);
}

}  // namespace erp_bridge::knowledge
