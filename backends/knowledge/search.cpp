#include "backends/knowledge/search.h"

#include <algorithm>

#include "backends/knowledge/phrases.h"
#include "backends/knowledge/ranking.h"
#include "backends/knowledge/relevance.h"

namespace erp_bridge::knowledge {
namespace {

// One of the first few must answer the question. Others come along unless they are far behind.
constexpr size_t kJudged = 3;
constexpr size_t kRanked = 100;
constexpr double kLeastShareOfBestScore = 0.2;

}  // namespace

Answer Searcher::search(std::string_view text, size_t most) {
  const Index::Snapshot snapshot(index_);
  Answer answer;
  if (snapshot.totals().passages == 0) return answer;
  const auto is_indexed = [&](const std::string& term) {
    return !postings_of(term, index_, analyzer_).empty();
  };
  std::vector<Matches> question;
  for (Keyword& keyword : reader_.read(text, is_indexed)) {
    const Matches& matches = question.emplace_back(
        find_matches(std::move(keyword), index_, analyzer_, snapshot.totals()));
    if (matches.occurrences.empty() && !matches.keyword.is_general) {
      answer.unknown_words.push_back(matches.keyword.word);
    }
  }
  bool is_answered = false;
  std::optional<uint32_t> best;
  for (const auto& [id, score] : rank(question, kRanked)) {
    if (answer.hits.size() >= (is_answered ? most : kJudged)) break;
    if (!answer.hits.empty() && score < kLeastShareOfBestScore * answer.hits.front().score) break;
    if (is_answered && is_about_another_kind(id, *best, question)) continue;
    std::optional<Located> found = is_on_subject(id, question) ? index_.passage(id) : std::nullopt;
    if (!found) continue;
    if (!best) best = id;
    is_answered = is_answered || answers({id, analyzer_.terms_of(found->passage.heading),
                                          analyzer_.terms_of(found->passage.text)},
                                         question, snapshot.totals());
    answer.hits.push_back({std::move(found->source), std::move(found->passage), score});
  }
  answer.hits.resize(is_answered ? std::min(most, answer.hits.size()) : 0);
  return answer;
}

}  // namespace erp_bridge::knowledge
