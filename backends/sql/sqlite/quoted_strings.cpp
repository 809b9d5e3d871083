#include "backends/sql/sqlite/quoted_strings.h"

#include "backends/common/text.h"

namespace erp_bridge::sql::lite {
namespace {

bool is_comparison(const Token& token) {
  return token.is('=') || token.is('<') || token.is('>') || token.is('!') ||
         token.is_any({"like", "glob", "between", "in", "not"});
}

bool goes_by(const Table& table, const std::string& alias, Tokens tokens) {
  const std::string name = ascii_lower(table.name);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const size_t next = at(tokens, i + 1).is("as") ? i + 2 : i + 1;
    if (tokens[i].name == name && at(tokens, next).name == alias) return true;
  }
  return name == alias;
}

// Whether all the columns that the name at `index` may mean are declared to hold text.
bool is_text_column(Tokens tokens, size_t index, const Exposer& exposer) {
  const auto is_meant = [&](const Exposure& table) {
    return at(tokens, index - 1).is('.') &&
           goes_by(*table.table, at(tokens, index - 2).name, tokens);
  };
  const bool knows_table = std::ranges::any_of(exposer.touched(), is_meant);
  bool is_found = false;
  for (const Exposure& table : exposer.touched()) {
    const ExposedColumn* column = table.column(tokens[index].name);
    if (column == nullptr || (knows_table && !is_meant(table))) continue;
    const std::string type = ascii_lower(column->column->type);
    const auto has = [&](std::string_view part) { return type.find(part) != std::string::npos; };
    if (!type.empty() && !has("char") && !has("text") && !has("clob") && !has("bool")) return false;
    is_found = true;
  }
  return is_found;
}

// Of the operand that ends at `last`.
bool gives_text(Tokens tokens, size_t last, const Exposer& exposer) {
  const Token& token = at(tokens, last);
  if (token.is_name()) return is_text_column(tokens, last, exposer);
  if (!token.is(')')) return token.kind == Token::Kind::kString;
  size_t open = last;
  while (!tokens[open].is('(') || open + tokens[open].extent != last + 1) --open;
  return at(tokens, open - 1).is_any({"lower", "upper", "trim", "substr", "substring", "typeof"});
}

bool looks_like_column(const std::string& name, const Exposer& exposer) {
  const auto squeezed = [](std::string text) {
    std::erase_if(text, [](char c) { return c == '_' || c == ' '; });
    return text;
  };
  const std::string word = squeezed(name);
  for (const Exposure& table : exposer.touched()) {
    for (const ExposedColumn& column : table.columns) {
      const std::string key = squeezed(column.column->key);
      // Short values, such as "M" or "UK", are close to any short name.
      constexpr size_t kShortestMisspelt = 4;
      if (word == key || (word.size() >= kShortestMisspelt && nearest(word, {key}))) return true;
    }
  }
  return false;
}

// Whether the query's CASE expressions choose between words, and none is added up.
bool chooses_between_words(Tokens tokens) {
  int branches = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("case") && at(tokens, i - 1).is('(') && at(tokens, i - 2).is_name() &&
        !at(tokens, i - 2).is_any({"select", "by"})) {
      return false;
    }
    if (!tokens[i].is_any({"then", "else"})) continue;
    const std::string_view value = at(tokens, i + 1).text;
    if ((!value.starts_with('"') && !value.starts_with('\'')) ||
        !at(tokens, i + 2).is_any({"when", "else", "end"})) {
      return false;
    }
    ++branches;
  }
  return branches > 1;
}

}  // namespace

bool is_meant_as_string(Tokens tokens, size_t index, const Exposer& exposer) {
  const std::string& text = tokens[index].name;
  const bool may_be_name =
      !text.empty() && (is_letter(text[0]) || !is_ascii(text[0]) || text[0] == '_');
  if (!may_be_name) {
    return !at(tokens, index - 1).is('(') ||
           !at(tokens, index - 2).is_any({"sum", "total", "avg", "min", "max", "count"});
  }
  if (looks_like_column(text, exposer)) return false;
  const Token& after = at(tokens, index + 1);
  if (std::ranges::any_of(std::string_view("+-*/%"), [&](char c) { return after.is(c); })) {
    return false;
  }
  size_t first = index;  // of its list, or of its range
  while (at(tokens, first - 1).is(',') && first >= 2 && !tokens[first - 2].is(')')) first -= 2;
  if (at(tokens, first - 1).is('(')) {
    const Token& function = at(tokens, first - 2);
    if (function.is_any({"replace", "instr"})) return first < index;
    if (!function.is("in"))
      return text == "now" && function.is_any({"date", "datetime", "julianday", "strftime"});
    --first;
  } else if (first < index) {
    return false;
  } else if (at(tokens, first - 1).is_any({"then", "else"})) {
    return chooses_between_words(tokens);
  } else if (at(tokens, first - 1).is("when")) {
    while (first > 0 && !tokens[first].is("case")) --first;
    const size_t length = name_length(tokens, first + 1);
    return after.is("then") && at(tokens, first + length + 1).is("when") &&
           gives_text(tokens, first + length, exposer);
  } else if (at(tokens, first - 1).is("and") && at(tokens, first - 3).is("between")) {
    first -= 2;
  }
  if (!is_comparison(at(tokens, first - 1))) return false;
  if (at(tokens, first - 1).is_any({"like", "glob"})) return true;
  while (is_comparison(at(tokens, first - 1))) --first;
  return gives_text(tokens, first - 1, exposer);
}

}  // namespace erp_bridge::sql::lite
