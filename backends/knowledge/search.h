#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backends/knowledge/index.h"
#include "backends/knowledge/question.h"

namespace erp_bridge::knowledge {

struct Hit {
  std::string source;
  Passage passage;
  double score = 0;
};

struct Answer {
  std::vector<Hit> hits;                   // the best first; none if the documents do not answer
  std::vector<std::string> unknown_words;  // subject words of the question that no document has
};

// Belongs to one thread at a time.
class Searcher {
 public:
  Searcher(Index& index, Analyzer& analyzer)
      : index_(index), analyzer_(analyzer), reader_(analyzer) {}

  Answer search(std::string_view text, size_t most);

 private:
  Index& index_;
  Analyzer& analyzer_;
  QuestionReader reader_;
};

}  // namespace erp_bridge::knowledge
