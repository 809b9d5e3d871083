#include "backends/sql/parameters.h"

#include "backends/common/error.h"
#include "backends/common/fields.h"

namespace erp_bridge::sql {
namespace {

// Neither the cast a::date nor the slice a[1:n].
bool starts_parameter(Tokens tokens, size_t i) {
  const Token& before = at(tokens, i - 1);
  const Token& name = at(tokens, i + 1);
  return tokens[i].is(':') && name.kind == Token::Kind::kWord &&
         name.text.data() == tokens[i].end() && !before.is(':') && !at(tokens, i - 2).is('[');
}

// Text is left for the server to type, so that it also compares with a UUID or an enum.
std::string postgres_placeholder(size_t position, Parameter::Type type, const Token& next) {
  constexpr auto kTypes = names("text", "bigint", "numeric", "date", "boolean");
  if (type == Parameter::Type::kText && !next.is("is")) return fmt::format(" ${}", position);
  return fmt::format(" CAST(${} AS {})", position, kTypes[static_cast<size_t>(type)]);
}

}  // namespace

std::vector<std::string> parameter_names(std::string_view sql) {
  const std::vector<Token> tokens = tokenize(sql, Dialect::kPostgres);
  std::vector<std::string> found;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (starts_parameter(tokens, i)) found.push_back(tokens[i + 1].name);
  }
  return found;
}

BoundSql bind_names(std::string_view sql, Dialect dialect, const NamedParameters& values) {
  if (values.empty()) return {std::string(sql)};
  const std::vector<Token> tokens = tokenize(sql, dialect);
  BoundSql bound;
  std::vector<Edit> edits;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto value = starts_parameter(tokens, i) ? values.find(tokens[i + 1].name) : values.end();
    if (value == values.end()) continue;
    const Parameter& parameter = bound.parameters.emplace_back(value->second);
    if (parameter.text && parameter.text->find('\0') != std::string::npos) {
      throw Refusal("'{}' holds a NUL character; remove it.", value->first);
    }
    const size_t position = bound.parameters.size();
    edits.push_back({text_of(Tokens(tokens).subspan(i, 2)),
                     dialect == Dialect::kSqlite
                         ? fmt::format("?{}", position)
                         : postgres_placeholder(position, parameter.type, at(tokens, i + 2))});
  }
  bound.sql = with_edits(sql, std::move(edits));
  return bound;
}

}  // namespace erp_bridge::sql
