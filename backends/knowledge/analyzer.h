#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

struct sb_stemmer;

namespace erp_bridge::knowledge {

// Runs of letters and runs of digits, without case and accents. Web addresses and HTML tags are
// passed over.
std::vector<std::string> words_of(std::string_view text);

// Turns words into the terms that are indexed and searched for. A change to what it gives needs a
// migration that empties the index. Belongs to one thread at a time.
class Analyzer {
 public:
  Analyzer();

  // Empty for a stop word.
  std::string term_of(const std::string& word);

  // In order, with repeats, without stop words.
  std::vector<std::string> terms_of(std::string_view text);

 private:
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
  std::unordered_map<std::string, std::string> terms_;  // by word
};

}  // namespace erp_bridge::knowledge
