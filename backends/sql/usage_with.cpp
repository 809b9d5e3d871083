#include <utility>

#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql::usage_detail {
namespace {

bool is_alike(const Field& a, const Field& b) {
  return a.name == b.name && a.origin == b.origin && a.is_computed == b.is_computed;
}

}  // namespace

Tokens Reader::with_clause(Tokens tokens, Scope* outer) {
  const bool is_recursive = at(tokens, 1).is("recursive");
  struct Definition {
    const std::string& name;
    Tokens columns;
    Tokens body;
  };
  std::vector<Definition> definitions;
  size_t next = is_recursive ? 1 : 0;
  do {
    const size_t name = next + 1;
    const Tokens columns = at(tokens, name + 1).is('(') ? inside(tokens, name + 1) : Tokens();
    const size_t as = find_outside(tokens, name, [&](size_t i) { return tokens[i].is("as"); });
    const size_t body = find_outside(tokens, as, [&](size_t i) { return tokens[i].is('('); });
    if (body == tokens.size()) return {};
    definitions.push_back({tokens[name].name, columns, inside(tokens, body)});
    next = find_outside(tokens, body + tokens[body].extent, [&](size_t i) {
      const bool names_another =
          tokens[i].is(',') && (at(tokens, i + 2).is("as") || at(tokens, i + 2).is('('));
      return names_another || is_query(tokens.subspan(i));
    });
  } while (at(tokens, next).is(','));

  const bool see_each_other = is_recursive || !is_postgres_;
  const size_t first = named_.size();
  for (const Definition& each : definitions) named_.push_back({see_each_other ? each.name : ""});
  const size_t known_unresolved = unresolved_.size();
  const size_t known_edits = wider_groups.size();
  // Each round can carry a protected value one column, or one query, further.
  for (bool is_settled = false; !std::exchange(is_settled, true);) {
    unresolved_.resize(known_unresolved);
    wider_groups.resize(known_edits);
    for (size_t i = first; i < named_.size(); ++i) named_[i].is_read = false;
    for (size_t i = first; const Definition& definition : definitions) {
      Named& named = named_[i++];
      const bool was_telling = std::exchange(order_is_telling, false);
      // SQLite looks for outer columns where the query is used, so a view's stay unresolved here.
      Fields fields = query(definition.body, view_ && !is_postgres_ ? nullptr : outer);
      rename(fields, definition.columns);
      is_settled &= !named.is_used_early || (std::ranges::equal(fields, named.fields, is_alike) &&
                                             named.order_is_telling == order_is_telling);
      named = {definition.name, std::move(fields), std::exchange(order_is_telling, was_telling),
               true};
    }
  }
  return tokens.subspan(next);
}

}  // namespace erp_bridge::sql::usage_detail
