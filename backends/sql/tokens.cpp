#include "backends/sql/tokens.h"

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::sql {
namespace {

using Kind = Token::Kind;
constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kByteOrderMark = "\uFEFF";

bool starts_word(char c) { return is_letter(c) || c == '_' || !is_ascii(c); }
bool continues_word(char c) { return starts_word(c) || is_digit(c) || c == '$'; }

size_t length_while(std::string_view text, size_t from, auto&& holds) {
  while (from < text.size() && holds(text[from])) ++from;
  return from;
}

Refusal left_open(std::string_view what) {
  return Refusal("The SQL has a syntax error: {} is never closed.", what);
}

// Of the blank or comment that `text` starts with.
size_t gap_length(std::string_view text, Dialect dialect) {
  const bool is_postgres = dialect == Dialect::kPostgres;
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  if (!is_postgres && text.starts_with(kByteOrderMark)) return kByteOrderMark.size();
  if (text.starts_with("--")) {
    return std::min(text.find_first_of(is_postgres ? "\r\n" : "\n"), text.size());
  }
  if (!text.starts_with("/*")) return 0;
  size_t length = 2;
  for (size_t depth = 1; depth > 0 && length < text.size(); ++length) {
    const std::string_view pair = text.substr(length, 2);
    if (pair != "*/" && (pair != "/*" || !is_postgres)) continue;
    depth = pair == "*/" ? depth - 1 : depth + 1;
    ++length;
  }
  return length;
}

// The quote opens at `open`.
Token quoted(std::string_view text, size_t open, Kind kind, bool has_backslashes = false) {
  const char close = text[open] == '[' ? ']' : text[open];
  std::string name;
  for (size_t i = open + 1; i < text.size(); ++i) {
    if (text[i] == close) {
      const bool is_doubled = close != ']' && i + 1 < text.size() && text[i + 1] == close;
      if (!is_doubled) return {kind, text.substr(0, i + 1), std::move(name)};
      ++i;
    } else if (has_backslashes && text[i] == '\\' && i + 1 < text.size()) {
      ++i;
    }
    name += text[i];
  }
  throw left_open("a quote");
}

Token dollar_quoted(std::string_view text) {
  const size_t tag = length_while(text, 1, [](char c) { return c != '$' && continues_word(c); });
  if (!text.substr(tag).starts_with('$') || is_digit(text[1])) {
    return {Kind::kSymbol, text.substr(0, 1)};
  }
  const size_t close = text.find(text.substr(0, tag + 1), tag + 1);
  if (close == kNone) throw left_open("a dollar quote");
  return {Kind::kString, text.substr(0, close + tag + 1)};
}

Token first_token(std::string_view text, Dialect dialect) {
  const bool is_postgres = dialect == Dialect::kPostgres;
  const char c = text[0];
  if (c == '\'') return quoted(text, 0, Kind::kString);
  if (c == '"' || (!is_postgres && (c == '`' || c == '['))) {
    return quoted(text, 0, Kind::kQuotedName);
  }
  if (is_postgres && c == '$') return dollar_quoted(text);
  if (is_digit(c)) {
    const auto in_number = [](char next) { return is_alphanumeric(next) || next == '.'; };
    return {Kind::kNumber, text.substr(0, length_while(text, 1, in_number))};
  }
  if (!starts_word(c)) return {Kind::kSymbol, text.substr(0, 1)};
  const std::string_view word = text.substr(0, length_while(text, 1, continues_word));
  std::string name = ascii_lower(word);
  if (text.substr(word.size()).starts_with('\'') && (name == "x" || (is_postgres && name == "e"))) {
    return quoted(text, 1, Kind::kString, name == "e");
  }
  return {Kind::kWord, word, std::move(name)};
}

// After a dot or AS, a keyword is only a name, as if it were in quotes: t.union, 1 AS from.
void mark_labels(std::vector<Token>& tokens) {
  for (size_t i = 1; i < tokens.size(); ++i) {
    Token& token = tokens[i];
    const bool is_label =
        tokens[i - 1].is('.') ||
        (tokens[i - 1].is("as") && !token.is_any({"select", "with", "values", "not"}));
    const Token& next = at(tokens, i + 1);
    if (is_label && token.kind == Kind::kWord && !next.is('(') && !next.is('&') &&
        std::ranges::all_of(token.name, is_ascii)) {
      token.kind = Kind::kQuotedName;
    }
  }
}

}  // namespace

std::vector<Token> tokenize(std::string_view sql, Dialect dialect) {
  constexpr size_t kDeepest = 100;
  std::vector<Token> tokens;
  tokens.reserve(sql.size() / 3);
  std::vector<size_t> open;
  if (sql.starts_with(kByteOrderMark)) sql.remove_prefix(kByteOrderMark.size());
  while (!sql.empty()) {
    if (const size_t gap = gap_length(sql, dialect)) {
      sql.remove_prefix(gap);
      continue;
    }
    // PostgreSQL would go on reading backslashes as escapes, and end the string elsewhere.
    if (sql[0] == '\'' && !tokens.empty() && tokens.back().kind == Kind::kString &&
        is_letter(tokens.back().text[0])) {
      throw Refusal("The SQL continues an E'' string on another line; write it as one string.");
    }
    Token& token = tokens.emplace_back(first_token(sql, dialect));
    sql.remove_prefix(token.text.size());
    if (dialect == Dialect::kSqlite && token.kind != Kind::kWord) {
      token.name = ascii_lower(token.name);
    }
    if (token.is('(')) {
      open.push_back(tokens.size() - 1);
      if (open.size() > kDeepest) {
        throw Refusal("The SQL nests more than {} parentheses; use WITH to flatten it.", kDeepest);
      }
    } else if (token.is(')')) {
      if (open.empty()) throw Refusal("The SQL has a syntax error: a ')' closes nothing.");
      tokens[open.back()].extent = tokens.size() - open.back();
      open.pop_back();
    }
  }
  if (!open.empty()) throw left_open("a '('");
  mark_labels(tokens);
  return tokens;
}

const Token& at(Tokens tokens, size_t index) {
  static const Token nothing;
  return index < tokens.size() ? tokens[index] : nothing;
}

bool can_be_name(const Token& token) {
  return token.is_name() || token.kind == Token::Kind::kString;
}

size_t name_length(Tokens tokens, size_t start) {
  size_t end = start + 1;
  while (at(tokens, end).is('.') &&
         (can_be_name(at(tokens, end + 1)) || at(tokens, end + 1).is('*'))) {
    end += 2;
  }
  return end - start;
}

std::vector<Tokens> split_at_commas(Tokens tokens) {
  std::vector<Tokens> parts;
  for (size_t start = 0; start < tokens.size();) {
    int brackets = 0;
    const size_t end = find_outside(tokens, start, [&](size_t i) {
      brackets += tokens[i].is('[') ? 1 : tokens[i].is(']') ? -1 : 0;
      return brackets == 0 && tokens[i].is(',');
    });
    if (end > start) parts.push_back(tokens.subspan(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string_view text_of(Tokens tokens) {
  if (tokens.empty()) return {};
  return {tokens.front().text.begin(), tokens.back().end()};
}

std::string with_edits(std::string_view sql, std::vector<Edit> edits) {
  std::ranges::sort(edits, {},
                    [](const Edit& edit) { return std::pair(edit.part.data(), edit.part.size()); });
  std::string edited;
  const char* copied = sql.data();
  for (const Edit& edit : edits) {
    if (edit.part.data() < copied) throw Refusal("The SQL is too unusual to check; simplify it.");
    edited.append(copied, edit.part.begin()).append(edit.replacement);
    copied = edit.part.data() + edit.part.size();
  }
  return edited.append(copied, sql.data() + sql.size());
}

}  // namespace erp_bridge::sql
