#include "backends/sql/table_names.h"

namespace erp_bridge::sql {
namespace {

struct Names {
  std::set<std::string> read;
  std::set<std::string> made;
};

bool is_made_by_with(Tokens tokens, size_t i) {
  const size_t as = i + 1 + (at(tokens, i + 1).is('(') ? tokens[i + 1].extent : 0);
  const Token& next = at(tokens, as + 1);
  return at(tokens, as).is("as") && (next.is('(') || next.is_any({"materialized", "not"}));
}

void collect(Tokens tokens, bool is_in_from, Names& names) {
  for (size_t i = 0; i < tokens.size(); i += tokens[i].extent) {
    const Token& token = tokens[i];
    const Token& before = at(tokens, i - 1);
    const bool is_table =
        is_in_from && (i == 0 || before.is(',') || before.is_any({"from", "join"}));
    if (token.is('(')) {
      collect(inside(tokens, i), is_table, names);
    } else if (token.is("from") && !before.is("distinct")) {
      is_in_from = true;
    } else if (token.is_any({"select", "with", "values", "where", "group", "having", "window",
                             "order", "limit"})) {
      is_in_from = false;
    } else if (token.is_name() && is_made_by_with(tokens, i)) {
      names.made.insert(token.name);
    } else if (can_be_name(token) && (is_table || before.is_any({"in", "table"}))) {
      const size_t length = name_length(tokens, i);
      if (at(tokens, i + length).is('(')) continue;  // a function
      const bool is_elsewhere = length > 1 && token.name != "main";
      names.read.insert((is_elsewhere ? token.name + "." : "") + tokens[i + length - 1].name);
    }
  }
}

}  // namespace

std::set<std::string> table_names(Tokens query) {
  Names names;
  collect(query, false, names);
  std::erase_if(names.read, [&](const std::string& name) { return names.made.contains(name); });
  return std::move(names.read);
}

}  // namespace erp_bridge::sql
