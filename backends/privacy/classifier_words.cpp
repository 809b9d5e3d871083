#include "backends/privacy/classifier_words.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::privacy {
namespace {

constexpr char kEdge = 1;

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

uint32_t alphabet_of(std::string_view letters) {
  uint32_t bits = 0;
  for (const char c : letters) bits |= 1U << (c & 31);
  return bits;
}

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
    term.alphabet = alphabet_of(term.text);
    terms_.push_back(term);
  }
}

Words::Words(std::string_view name) : edges_(1, kEdge) {
  for (const char c : fold(with_spaces_at_humps(name))) {
    if (is_letter(c)) {
      letters_ += c;
      edges_ += '\0';
    } else {
      edges_.back() = kEdge;
      if (std::string_view("([,;&+/").find(c) != std::string_view::npos) {
        marks_.push_back(letters_.size());
      }
    }
  }
  edges_.back() = kEdge;
  alphabet_ = alphabet_of(letters_);
}

std::optional<Words::Match> Words::last_match(const Terms::Term& term) const {
  std::optional<Match> found;
  for (size_t at = letters_.find(term.text); at != std::string::npos;
       at = letters_.find(term.text, at + 1)) {
    size_t end = at + term.text.size();
    if (!is_edge(end) && letters_[end] == 's' && is_edge(end + 1)) ++end;
    // An open term must not be made of the ends of two words, as "iban" is in "multi_bank".
    const bool in_one_word = edges_.find(kEdge, at + 1) >= end;
    if ((is_edge(at) || (term.open_start && (in_one_word || is_edge(end)))) &&
        (is_edge(end) || term.open_end)) {
      found = Match{term.text, at, end};
    }
  }
  return found;
}

std::optional<Words::Match> Words::find(const Terms& terms) const {
  std::optional<Match> longest;
  for (const Terms::Term& term : terms.all()) {
    if (!may_have(term) || (longest && term.text.size() <= longest->term.size())) continue;
    if (const auto match = last_match(term)) longest = match;
  }
  return longest;
}

bool Words::starts_with(const Terms& terms) const {
  const auto match = find(terms);
  return match && match->start == 0;
}

bool Words::ends_with(const Terms& terms) const {
  return std::ranges::any_of(terms.all(), [&](const Terms::Term& term) {
    const auto match = may_have(term) ? last_match(term) : std::nullopt;
    return match && match->end == letters_.size();
  });
}

Words Words::slice(size_t start, size_t end) const {
  Words part("");
  part.letters_ = letters_.substr(start, end - start);
  part.alphabet_ = alphabet_of(part.letters_);
  part.edges_ = edges_.substr(start, end - start + 1);
  part.edges_.front() = kEdge;
  part.edges_.back() = kEdge;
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
  rest.edges_.erase(match.start, match.end - match.start);
  rest.edges_[match.start] = kEdge;
  return rest;
}

Words Words::without(const Terms& terms) const {
  Words rest = *this;
  while (const auto match = rest.find(terms)) rest = rest.without(*match);
  return rest;
}

}  // namespace erp_bridge::privacy
