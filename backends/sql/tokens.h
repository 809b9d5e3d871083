#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace erp_bridge::sql {

enum class Dialect { kSqlite, kPostgres };

struct Token {
  enum class Kind { kWord, kQuotedName, kString, kNumber, kSymbol };

  Kind kind = Kind::kSymbol;
  std::string_view text;  // as written
  std::string name;       // without quotes, and in the case in which the engine compares it
  size_t extent = 1;      // for "(", the tokens up to and including its ")"

  bool is(std::string_view keyword) const { return kind == Kind::kWord && name == keyword; }
  bool is(char symbol) const { return kind == Kind::kSymbol && text.starts_with(symbol); }
  bool is_any(std::initializer_list<std::string_view> keywords) const {
    return kind == Kind::kWord && std::ranges::find(keywords, name) != keywords.end();
  }
  bool is_name() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }
  const char* end() const { return text.data() + text.size(); }
};

// A run of tokens in which parentheses pair up.
using Tokens = std::span<const Token>;

// Leaves out blanks and comments. The tokens point into `sql`. Throws Refusal where a quote or a
// parenthesis is left open.
std::vector<Token> tokenize(std::string_view sql, Dialect dialect);

// Past either end, a token that is nothing.
const Token& at(Tokens tokens, size_t index);

// What the parentheses that open at `index` hold.
inline Tokens inside(Tokens tokens, size_t index) {
  return tokens.subspan(index + 1, tokens[index].extent - 2);
}

// The first index from `start`, outside parentheses, that `is_wanted`; or else the size.
size_t find_outside(Tokens tokens, size_t start, auto&& is_wanted) {
  while (start < tokens.size() && !is_wanted(start)) start += tokens[start].extent;
  return std::min(start, tokens.size());
}

// SQLite takes a string for a name wherever only a name can stand.
bool can_be_name(const Token& token);

// The tokens of the dotted name at `start`, which may end in *.
size_t name_length(Tokens tokens, size_t start);

std::vector<Tokens> split_at_commas(Tokens tokens);

// From the first token to the last, with what is between them.
std::string_view text_of(Tokens tokens);

// Text to put in place of a part of a statement, which may be empty.
struct Edit {
  std::string_view part;
  std::string replacement;
};

// The parts must lie in `sql`. Throws Refusal if they overlap.
std::string with_edits(std::string_view sql, std::vector<Edit> edits);

}  // namespace erp_bridge::sql
