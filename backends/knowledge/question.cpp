#include "backends/knowledge/question.h"

#include <algorithm>

#include "backends/common/text.h"
#include "backends/knowledge/vocabulary.h"

namespace erp_bridge::knowledge {

QuestionReader::QuestionReader(Analyzer& analyzer) : analyzer_(analyzer) {
  for (std::string& term : analyzer_.terms_of(vocabulary::kGeneralWords)) {
    general_.insert(std::move(term));
  }
  for (const std::string_view words : split(vocabulary::kSynonyms, ',')) {
    std::vector<std::string> group;
    for (const std::string_view each : split(words, ' ')) {
      const std::string term = join(analyzer_.terms_of(each), " ");
      if (!term.empty()) group.push_back(term);
    }
    for (const std::string& term : group) {
      std::vector<std::string>& others = synonyms_[term];
      std::ranges::copy_if(group, std::back_inserter(others), [&](const std::string& other) {
        return other != term && std::ranges::count(others, other) == 0;
      });
    }
  }
}

bool QuestionReader::is_general(const std::string& term) const {
  return term.size() <= 1 || is_digit(term.front()) || general_.contains(term);
}

// Empty unless the documents have the word's two halves as a phrase.
std::string QuestionReader::as_two_words(
    const std::string& word, const std::function<bool(const std::string& term)>& is_indexed) {
  constexpr size_t kShortestPart = 3;
  if (!std::ranges::all_of(word, is_letter)) return "";
  for (size_t cut = kShortestPart; cut + kShortestPart <= word.size(); ++cut) {
    const std::string first = analyzer_.term_of(word.substr(0, cut));
    const std::string second = analyzer_.term_of(word.substr(cut));
    if (!first.empty() && !second.empty() && is_indexed(first + " " + second))
      return first + " " + second;
  }
  return "";
}

std::vector<Keyword> QuestionReader::read(
    std::string_view question, const std::function<bool(const std::string& term)>& is_indexed) {
  const std::vector<std::string> words = words_of(question);
  const auto term_at = [&](size_t i) {
    return i < words.size() ? analyzer_.term_of(words[i]) : "";
  };
  std::vector<Keyword> keywords;
  const auto is_asked = [&](const std::string& term) {
    return std::ranges::count(keywords, term, &Keyword::term) > 0;
  };
  for (size_t i = 0; i < words.size(); ++i) {
    Keyword keyword{.word = words[i], .term = term_at(i)};
    if (keyword.term.empty()) continue;
    const bool is_verb =
        i > 0 && (words[i - 1] == "i" || words[i - 1] == "we" || words[i - 1] == "you");
    if (const std::string next = term_at(i + 1); next.size() > 1) {
      const std::string joined = analyzer_.term_of(words[i] + words[i + 1]);
      if (is_indexed(joined) && !(is_indexed(keyword.term) && is_indexed(next))) {
        keyword = {.word = words[i] + words[i + 1], .term = joined};
        ++i;
      }
    }
    if (!is_general(keyword.term) && !synonyms_.contains(keyword.term) &&
        !is_indexed(keyword.term)) {
      if (std::string phrase = as_two_words(keyword.word, is_indexed); !phrase.empty())
        keyword.term = std::move(phrase);
    }
    // "annual leave" is one thing, if the documents call it otherwise.
    if (const std::string phrase = keyword.term + " " + term_at(i + 1);
        synonyms_.contains(phrase) && !is_indexed(phrase)) {
      keyword = {.word = keyword.word + " " + words[++i], .term = phrase};
    }
    if (is_asked(keyword.term)) continue;
    keyword.is_verb = is_verb;
    keyword.is_general = is_general(keyword.term);
    keyword.is_qualifier = !keyword.is_general && !keyword.is_verb && !is_general(term_at(i + 1));
    keywords.push_back(std::move(keyword));
  }
  for (Keyword& keyword : keywords) {
    const auto found = synonyms_.find(keyword.term);
    if (found == synonyms_.end()) continue;
    std::ranges::remove_copy_if(found->second, std::back_inserter(keyword.synonyms), is_asked);
  }
  return keywords;
}

}  // namespace erp_bridge::knowledge
