#include "bridge/access/audit_sql.h"

#include <functional>
#include <set>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/privacy/classifier.h"
#include "backends/sql/memo.h"
#include "backends/sql/tokens.h"

namespace erp_bridge {
namespace {

using sql::at;
using sql::Token;
using sql::Tokens;

constexpr std::string_view kBlank = "***";

// Classifying a query's names would take longer than a quick query does.
bool is_protected(std::string_view table, std::string_view column) {
  constexpr size_t kLongestName = 256;
  static sql::Memo<const bool> known(1024);
  const auto classify = [&] {
    const privacy::DataClass found = privacy::classify({table, column}).data_class;
    return found != privacy::DataClass::kOrdinary && found != privacy::DataClass::kCustomerName;
  };
  if (table.size() + column.size() > kLongestName) return classify();
  return *known.find_or_make(std::string(table).append(1, '\0').append(column), classify);
}

bool names_protected_column(Tokens tokens) {
  constexpr size_t kMostClassified = 400;
  std::set<std::string_view> tables;
  std::set<std::string_view> columns;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.is_name() || at(tokens, i + 1).is('(') || at(tokens, i + 1).is('.') ||
        token.is_any({"select", "from", "join", "left", "on", "where", "and", "or", "not", "is",
                      "null", "as", "group", "order", "by", "desc", "limit", "like", "between"})) {
      continue;
    }
    const size_t first = at(tokens, i - 1).is('.') ? i - 2 : i;
    const bool is_table = at(tokens, first - 1).is_any({"from", "join"}) &&
                          !at(tokens, first - 2).is("distinct") && !at(tokens, first - 3).is('(');
    (is_table ? tables : columns).insert(token.text);
  }
  if (tables.empty()) tables.emplace();
  if (tables.size() * columns.size() > kMostClassified) return true;
  return std::ranges::any_of(tables, [&](std::string_view table) {
    return std::ranges::any_of(columns, std::bind_front(is_protected, table));
  });
}

// SQLite also reads "text" as a string. A PIN or an identity number may have no quotes at all, but
// a statement that ran has compared no masked column with one.
bool is_literal(Tokens tokens, size_t i, bool has_run) {
  constexpr size_t kShortestSecretNumber = 4;
  const Token& token = tokens[i];
  if (token.kind == Token::Kind::kNumber) {
    return !has_run && token.text.size() >= kShortestSecretNumber;
  }
  if (token.kind != Token::Kind::kQuotedName) return token.kind == Token::Kind::kString;
  if (!token.text.starts_with('"') || at(tokens, i + 1).is('.')) return false;
  while (i >= 2 && tokens[i - 1].is(',')) i -= 2;
  const Token& before = at(tokens, i - 1);
  return before.is('=') || before.is('<') || before.is('>') ||
         before.is_any({"like", "glob", "is", "between", "password"}) ||
         (before.is("and") && at(tokens, i - 3).is("between")) ||
         (before.is('(') && at(tokens, i - 2).is_any({"in", "values"}));
}

// Without its quotes, if it has any.
std::string_view content_of(const Token& literal) {
  if (literal.kind == Token::Kind::kNumber) return literal.text;
  const std::string_view text = literal.text;
  const size_t start = (text.starts_with('$') ? text.find('$', 1) : text.find(text.back())) + 1;
  return text.substr(start, text.size() - start - (text.starts_with('$') ? start : 1));
}

std::string blanked(std::string_view text, std::vector<std::string_view> parts) {
  std::ranges::sort(parts, {}, [](std::string_view part) { return part.data(); });
  std::string result;
  const char* copied = text.data();
  for (const std::string_view part : parts) {
    if (part.data() >= copied) result.append(copied, part.begin()).append(kBlank);
    copied = std::max(copied, part.data() + part.size());
  }
  return result.append(copied, text.data() + text.size());
}

}  // namespace

LoggedSql without_literals(std::string_view statement, std::string_view reason, bool has_run) {
  constexpr std::string_view kQuotes = "'\"$";
  const size_t first_quote = statement.find_first_of(kQuotes);
  if (has_run && first_quote == std::string_view::npos)
    return {std::string(statement), std::string(reason)};
  std::vector<std::string_view> literals;
  std::optional<bool> is_telling = has_run ? std::nullopt : std::optional(true);
  // The log does not know the dialect, so what either takes for a literal is one.
  for (const sql::Dialect dialect : {sql::Dialect::kPostgres, sql::Dialect::kSqlite}) {
    try {
      const std::vector<Token> tokens = sql::tokenize(statement, dialect);
      if (!is_telling) is_telling = names_protected_column(tokens);
      if (!*is_telling) break;
      for (size_t i = 0; i < tokens.size(); ++i) {
        if (!is_literal(tokens, i, has_run)) continue;
        if (const std::string_view text = content_of(tokens[i]); !text.empty()) {
          literals.push_back(text);
        }
      }
    } catch (const Refusal&) {
      if (has_run || first_quote == std::string_view::npos) continue;
      literals.push_back(statement.substr(first_quote + 1));
    }
  }
  std::vector<std::string_view> quoted;
  for (const std::string_view literal : literals) {
    for (size_t i = reason.find(literal, 1); !literal.empty() && i != std::string_view::npos;
         i = reason.find(literal, i + 1)) {
      if (kQuotes.find(reason[i - 1]) != std::string_view::npos) {
        quoted.push_back(reason.substr(i, literal.size()));
      }
    }
  }
  return {blanked(statement, std::move(literals)), blanked(reason, std::move(quoted))};
}

}  // namespace erp_bridge
