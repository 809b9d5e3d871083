#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace erp_bridge::reports {

// Compares names with what somebody typed, whatever the case, accents, punctuation and word
// order, and with a typo or two.
class NameMatcher {
 public:
  explicit NameMatcher(std::string_view typed);

  // 1 for the same words, less for a looser match, and 0 for none.
  double score(std::string_view name) const;

 private:
  std::vector<std::string> words_;
  std::string joined_;
};

}  // namespace erp_bridge::reports
