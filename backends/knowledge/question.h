#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "backends/knowledge/analyzer.h"

namespace erp_bridge::knowledge {

// One of the things that a question asks about.
struct Keyword {
  std::string word;  // as asked, folded
  std::string term;  // this and a synonym may be a phrase: two terms with a space between them
  std::vector<std::string> synonyms;
  bool is_general = false;    // "allowed", "policy", a number
  bool is_verb = false;       // follows "I" or "we", and is what documents most often put otherwise
  bool is_qualifier = false;  // stands right before another subject word: "pet" in "pet insurance"
};

class QuestionReader {
 public:
  explicit QuestionReader(Analyzer& analyzer);

  // Each term once. `is_indexed` lets "pay slip" be read as the "payslip" that the documents have,
  // and the reverse.
  std::vector<Keyword> read(std::string_view question,
                            const std::function<bool(const std::string& term)>& is_indexed);

 private:
  std::string as_two_words(const std::string& word,
                           const std::function<bool(const std::string& term)>& is_indexed);
  bool is_general(const std::string& term) const;

  Analyzer& analyzer_;
  std::unordered_set<std::string> general_;
  std::unordered_map<std::string, std::vector<std::string>> synonyms_;
};

}  // namespace erp_bridge::knowledge
