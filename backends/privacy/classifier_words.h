#pragma once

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
  bool ends_with(const Terms& terms) const;

  Words before(const Match& match) const { return slice(0, match.start); }

  // A clause ends at a bracket, a comma, or a word such as "and" or "with".
  Words first_clause() const { return clause_from(0); }
  Words rest_of_clause(const Match& match) const { return clause_from(match.end); }

  // The other words, and what the match leaves of a compound.
  Words without(const Match& match) const;
  Words without(const Terms& terms) const;

 private:
  std::optional<Match> last_match(const Terms::Term& term) const;
  Words slice(size_t start, size_t end) const;
  Words clause_from(size_t start) const;

  std::string letters_;
  std::vector<bool> is_edge_;  // for each position in letters_, and for its end
  std::vector<size_t> marks_;  // positions of the punctuation that ends a clause
};

}  // namespace erp_bridge::privacy
