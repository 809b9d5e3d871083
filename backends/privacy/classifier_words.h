#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace erp_bridge::privacy {

// Terms with spaces between them. A term matches one or more whole words, or their plural:
// `firstname` is in FirstName and first_names. A * lets it run on into a compound: `*strasse`.
class Terms {
 public:
  struct Term {
    std::string_view text;
    bool open_start = false;
    bool open_end = false;
    uint32_t alphabet = 0;  // a bit for each letter in it, which rules most names out at once
  };

  explicit Terms(std::string_view list);  // which must outlive this

  const std::vector<Term>& all() const { return terms_; }

 private:
  std::vector<Term> terms_;
};

// A name's words, whatever its style, without case, accents or digits.
class Words {
 public:
  struct Match {
    std::string_view term;
    size_t start = 0;
    size_t end = 0;
  };

  explicit Words(std::string_view name);

  bool empty() const { return letters_.empty(); }

  // The longest of the terms that is here.
  std::optional<Match> find(const Terms& terms) const;
  bool has(const Terms& terms) const { return find(terms).has_value(); }
  bool starts_with(const Terms& terms) const;
  bool ends_with(const Terms& terms) const;
  bool are_only(const Terms& terms) const { return has(terms) && without(terms).empty(); }

  Words before(const Match& match) const { return slice(0, match.start); }

  // A clause ends at a bracket, a comma, or a word such as "and" or "with".
  Words first_clause() const { return clause_from(0); }
  Words rest_of_clause(const Match& match) const { return clause_from(match.end); }

  // The other words, and what the match leaves of a compound.
  Words without(const Match& match) const;
  Words without(const Terms& terms) const;

 private:
  bool is_edge(size_t at) const { return edges_[at] != 0; }
  bool may_have(const Terms::Term& term) const { return (term.alphabet & ~alphabet_) == 0; }
  std::optional<Match> last_match(const Terms::Term& term) const;
  Words slice(size_t start, size_t end) const;
  Words clause_from(size_t start) const;

  std::string letters_;
  uint32_t alphabet_ = 0;      // has at least the bits of letters_
  std::string edges_;          // a flag for each position in letters_, and for its end
  std::vector<size_t> marks_;  // positions of the punctuation that ends a clause
};

}  // namespace erp_bridge::privacy
