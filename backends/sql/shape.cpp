#include "backends/sql/shape.h"

#include "backends/common/text.h"

namespace erp_bridge::sql {
namespace {

enum class Clause { kOther, kSources, kWhere };

// SQLite names a result's column after its text, so nothing in a select list may change.
Clause clause_at(Tokens tokens, size_t i, Clause before) {
  const Token& token = tokens[i];
  if (token.is("where")) return Clause::kWhere;
  if (token.is("from") && !at(tokens, i - 1).is("distinct")) return Clause::kSources;
  const bool ends = token.is_any(
      {"select", "values", "group", "having", "window", "order", "limit", "offset", "fetch"});
  return ends ? Clause::kOther : before;
}

// As opposed to a part of a type, of a name or of a longer literal, such as 1e+5 or '1'::interval.
bool is_operand(Tokens tokens, size_t i, bool is_in_list) {
  const Token& before = at(tokens, i - 1);
  const Token& after = at(tokens, i + 1);
  if (after.kind == Token::Kind::kString || after.is(':') || after.is('.')) return false;
  // PostgreSQL types such a literal once for each bound, but a parameter once for both.
  if (after.is_any({"between", "not", "collate"})) return false;
  if (is_in_list && (i == 0 || before.is(','))) return true;
  if (before.is('+') || before.is('-')) {
    const Token& left = at(tokens, i - 2);
    return left.kind != Token::Kind::kNumber || is_digit(left.text.back());
  }
  return before.is('=') || before.is('<') || before.is('>') ||
         before.is_any({"between", "and", "like", "ilike"});
}

// Only where a parameter has the very type and value that the engine gives the literal.
std::optional<Parameter> parameter_for(const Token& token, Dialect dialect) {
  constexpr size_t kDigitsOfInteger = 9;
  const std::string_view text = token.text;
  if (token.kind == Token::Kind::kString && text.starts_with('\'')) {
    return Parameter{Parameter::Type::kText,
                     replace_all(text.substr(1, text.size() - 2), "''", "'")};
  }
  if (token.kind != Token::Kind::kNumber) return std::nullopt;
  const auto others = std::ssize(text) - std::ranges::count_if(text, is_digit);
  if (others == 0 && text.size() <= kDigitsOfInteger) {
    return Parameter{Parameter::Type::kInteger, std::string(text)};
  }
  if (dialect == Dialect::kPostgres && others == 1 && text.find('.') != std::string_view::npos) {
    return Parameter{Parameter::Type::kNumber, std::string(text)};
  }
  return std::nullopt;
}

std::string placeholder(size_t position, Parameter::Type type, Dialect dialect) {
  const std::string number = std::to_string(position);
  if (dialect == Dialect::kSqlite) return " ?" + number + " ";
  if (type == Parameter::Type::kText) return " $" + number + " ";
  return " $" + number + (type == Parameter::Type::kInteger ? "::integer " : "::numeric ");
}

struct Lifter {
  void lift(Tokens tokens, Clause clause, bool is_in_list) {
    for (size_t i = 0; i < tokens.size(); i += tokens[i].extent) {
      clause = clause_at(tokens, i, clause);
      if (clause == Clause::kOther) continue;
      if (tokens[i].is('(')) lift(inside(tokens, i), clause, at(tokens, i - 1).is("in"));
      if (clause != Clause::kWhere || !is_operand(tokens, i, is_in_list)) continue;
      if (std::optional<Parameter> value = parameter_for(tokens[i], dialect)) {
        edits.push_back({tokens[i].text, placeholder(parameters.size() + 1, value->type, dialect)});
        parameters.push_back(std::move(*value));
      }
    }
  }

  Dialect dialect;
  std::vector<Parameter> parameters;
  std::vector<Edit> edits;
};

}  // namespace

BoundSql shape_of(Tokens query, Dialect dialect, std::span<const Parameter> parameters) {
  Lifter lifter{dialect, {parameters.begin(), parameters.end()}};
  lifter.lift(query, Clause::kSources, false);
  return {with_edits(text_of(query), std::move(lifter.edits)), std::move(lifter.parameters)};
}

}  // namespace erp_bridge::sql
