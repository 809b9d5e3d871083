#include "backends/privacy/classifier_words.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::privacy {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

// "customerIBANCode" gives "customer IBAN Code".
std::string with_spaces_at_humps(std::string_view name) {
  std::string spaced;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool starts_word =
        i > 0 && is_upper(name[i]) &&
        (is_lower(name[i - 1]) || (i + 1 < name.size() && is_lower(name[i + 1])));
    if (starts_word) spaced += ' ';
    spaced += name[i];
  }
  return spaced;
}

}  // namespace

Terms::Terms(std::string_view list) {
  for (const std::string_view word : split(list, ' ')) {
    Term term{word, word.starts_with('*'), word.ends_with('*')};
    if (term.open_start) term.text.remove_prefix(1);
    if (term.open_end) term.text.remove_suffix(1);
    terms_.push_back(term);
  }
}

Words::Words(std::string_view name) : is_edge_{true} {
  for (const char c : fold(with_spaces_at_humps(name))) {
    if (is_letter(c)) {
      letters_ += c;
      is_edge_.push_back(false);
    } else {
      is_edge_.back() = true;
      if (std::string_view("([,;&+/").find(c) != std::string_view::npos) {
        marks_.push_back(letters_.size());
      }
    }
  }
  is_edge_.back() = true;
}

std::optional<Words::Match> Words::last_match(const Terms::Term& term) const {
  std::optional<Match> found;
  for (size_t at = letters_.find(term.text); at != std::string::npos;
       at = letters_.find(term.text, at + 1)) {
    size_t end = at + term.text.size();
    if (!is_edge_[end] && letters_[end] == 's' && is_edge_[end + 1]) ++end;
    // An open term must not be made of the ends of two words, as "iban" is in "multi_bank".
    const auto edges = is_edge_.begin();
    const bool in_one_word = std::none_of(edges + static_cast<ptrdiff_t>(at) + 1,
                                          edges + static_cast<ptrdiff_t>(end), std::identity());
    if ((is_edge_[at] || (term.open_start && (in_one_word || is_edge_[end]))) &&
        (is_edge_[end] || term.open_end)) {
      found = Match{term.text, at, end};
    }
  }
  return found;
}

std::optional<Words::Match> Words::find(const Terms& terms) const {
  std::optional<Match> longest;
  for (const Terms::Term& term : terms.all()) {
    if (longest && term.text.size() <= longest->term.size()) continue;
    if (const auto match = last_match(term)) longest = match;
  }
  return longest;
}

bool Words::ends_with(const Terms& terms) const {
  return std::ranges::any_of(terms.all(), [&](const Terms::Term& term) {
    const auto match = last_match(term);
    return match && match->end == letters_.size();
  });
}

Words Words::slice(size_t start, size_t end) const {
  Words part("");
  part.letters_ = letters_.substr(start, end - start);
  part.is_edge_.assign(is_edge_.begin() + static_cast<ptrdiff_t>(start),
                       is_edge_.begin() + static_cast<ptrdiff_t>(end) + 1);
  part.is_edge_.front() = true;
  part.is_edge_.back() = true;
  return part;
}

Words Words::clause_from(size_t start) const {
  static const Terms joints(
      "and or with without incl include including excl exclude excluding before after for per und "
      "oder mit ohne inkl et avec y con met");
  const auto mark = std::ranges::lower_bound(marks_, std::max<size_t>(start, 1));
  Words clause = slice(start, mark == marks_.end() ? letters_.size() : *mark);
  while (const auto joint = clause.find(joints)) clause = clause.before(*joint);
  return clause;
}

Words Words::without(const Match& match) const {
  Words rest = *this;
  rest.marks_.clear();
  rest.letters_.erase(match.start, match.end - match.start);
  rest.is_edge_.erase(rest.is_edge_.begin() + static_cast<ptrdiff_t>(match.start),
                      rest.is_edge_.begin() + static_cast<ptrdiff_t>(match.end));
  rest.is_edge_[match.start] = true;
  return rest;
}

Words Words::without(const Terms& terms) const {
  Words rest = *this;
  while (const auto match = rest.find(terms)) rest = rest.without(*match);
  return rest;
}

}  // namespace erp_bridge::privacy
