#include <charconv>

#include "backends/common/text.h"
#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql::usage_detail {
namespace {

// Without what says how to sort by it.
Tokens bare_term(Tokens term) {
  const size_t method = find_outside(term, 1, [&](size_t i) { return term[i].is("using"); });
  term = term.first(method);
  if (at(term, term.size() - 2).is("nulls") && term.back().is_any({"first", "last"})) {
    term = term.first(term.size() - 2);
  }
  if (term.size() > 1 && term.back().is_any({"asc", "desc"})) term = term.first(term.size() - 1);
  return term;
}

// The one name or number in a term, if the rest is parentheses, signs and collations.
const Token* lone_token(Tokens term) {
  const Token* lone = nullptr;
  for (size_t i = 0; i < term.size(); ++i) {
    if (term[i].is("collate")) {
      ++i;
    } else if (!term[i].is('(') && !term[i].is(')') && !term[i].is('+') && !term[i].is('-')) {
      if (lone != nullptr) return nullptr;
      lone = &term[i];
    }
  }
  return lone;
}

size_t position_in(const Token& token) {
  if (token.kind != Token::Kind::kNumber) return 0;
  const bool is_hex = ascii_lower(token.text).starts_with("0x");
  size_t position = 0;
  std::from_chars(token.text.data() + (is_hex ? 2 : 0), token.end(), position, is_hex ? 16 : 10);
  return position;
}

}  // namespace

// Of GROUP BY or ORDER BY, where it may be a result's name or position.
Field Reader::term(Tokens tokens, Scope& scope, Use use) {
  tokens = bare_term(tokens);
  const Token* lone = lone_token(tokens);
  if (lone == nullptr) return expression(tokens, scope);
  const size_t position = position_in(*lone);
  if (position > 0 && position <= scope.results.size()) return scope.results[position - 1];
  const Field* named = nullptr;
  for (const Field& result : scope.results) {
    const bool is_named = use == Use::kSort && lone->is_name() && lone->name == result.name;
    if (is_named && (named == nullptr || result.is_protected())) named = &result;
  }
  // With a sign or a collation, the engine may take the name for a column's after all.
  const bool is_plain = unwrapped(tokens).size() == 1;
  if (named != nullptr && (is_plain || named->is_protected())) return *named;
  return expression(tokens, scope);
}

void Reader::order_and_limit(Tokens tail, Scope& scope) {
  const size_t limit = find_outside(tail, 0, [&](size_t i) {
    return tail[i].is("limit") || (is_postgres_ && tail[i].is_any({"offset", "fetch"}));
  });
  if (limit > 2) {
    for (const Tokens each : split_at_commas(tail.subspan(2, limit - 2))) {
      check(term(each, scope, Use::kSort), Use::kSort);
    }
  }
  if (limit < tail.size() && order_is_telling) {
    throw picks_by_order();
  }
  condition(tail.subspan(limit), scope);
}

}  // namespace erp_bridge::sql::usage_detail
