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
  std::string term;
  std::vector<std::string> synonyms;
  bool is_general = false;    // "allowed", "policy", a number
  bool is_verb = false;       // follows "I" or "we", and is what documents most often put otherwise
  bool is_qualifier = false;  // stands right before another subject word: "pet" in "pet insurance"
};

class QuestionReader {
 public:
  explicit QuestionReader(Analyzer& analyzer);

  // Each term once. `is_indexed` lets "pay slip" be read as the "payslip" that the documents have.
  std::vector<Keyword> read(std::string_view question,
                            const std::function<bool(const std::string& term)>& is_indexed);

 private:
  bool is_general(const std::string& term) const;

  Analyzer& analyzer_;
  std::unordered_set<std::string> general_;
  std::unordered_map<std::string, std::vector<std::string>> synonyms_;
};

}  // namespace erp_bridge::knowledge
