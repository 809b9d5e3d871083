#include "backends/sql/refusals.h"

#include "backends/common/text.h"

namespace erp_bridge::sql {
namespace {

// " Did you mean 'x'? The tables are: x, y."
std::string suggestions(std::string_view name, std::vector<std::string_view> known,
                        std::string_view what) {
  constexpr size_t kMostListed = 30;
  std::string text = did_you_mean(name, known);
  const std::string lower = ascii_lower(name);
  for (const std::string_view candidate : known) {
    if (text.empty() && ascii_lower(candidate).find(lower) != std::string::npos) {
      text = fmt::format(" Did you mean '{}'?", candidate);
    }
  }
  if (known.empty()) return text;
  const bool has_more = known.size() > kMostListed;
  if (has_more) known.resize(kMostListed);
  return fmt::format("{} The {} are: {}{}.", text, what, join(known), has_more ? ", and more" : "");
}

std::string described(const ExposedColumn& column) {
  const bool has_class = column.data_class != privacy::DataClass::kOrdinary;
  return fmt::format("Column {} is {} ({})", column.label(), name_of(column.decision.treatment),
                     has_class ? name_of(column.data_class) : column.decision.setting);
}

}  // namespace

std::vector<Token> single_select(std::string_view sql, Dialect dialect) {
  if (sql.find('\0') != std::string_view::npos) {
    throw Refusal("The SQL holds a NUL character; remove it.");
  }
  if (ascii_lower(sql).find(kReservedPrefix) != std::string::npos) {
    throw Refusal("The SQL holds '{}', which is reserved; use another name.", kReservedPrefix);
  }
  std::vector<Token> tokens = tokenize(sql, dialect);
  while (!tokens.empty() && tokens.back().is(';')) tokens.pop_back();
  if (tokens.empty()) throw Refusal("The SQL is empty; send one SELECT.");
  if (std::ranges::any_of(tokens, [](const Token& token) { return token.is(';'); })) {
    throw Refusal("The SQL has several statements; send exactly one read-only SELECT per call.");
  }
  if (!tokens[0].is_any({"select", "with", "values", "table"}) && !tokens[0].is('(')) {
    throw not_a_select(ascii_upper(excerpt(tokens[0].text)));
  }
  return tokens;
}

Refusal not_a_select(std::string_view what) {
  return Refusal(
      "{} is not allowed: this tool is read-only and runs one SELECT, which may start with WITH. "
      "For the schema, use list_tables and describe_table.",
      what);
}

Refusal has_parameters() {
  return Refusal("The SQL has a parameter with no value; write the value into the query.");
}

Refusal reads_catalog() {
  return Refusal(
      "The database's own catalogs are not allowed; use list_tables and describe_table instead.");
}

Refusal forbidden_function(std::string_view name, const std::vector<std::string_view>& allowed) {
  return Refusal(
      "The function '{}' is not allowed or does not exist.{} Use the database's built-in "
      "aggregate, window, text, number, date and JSON functions.",
      excerpt(name), did_you_mean(name, allowed));
}

Refusal denied_table(const Exposure& table) {
  return Refusal("Reading '{}' is not allowed, because {}. list_tables shows what can be read.",
                 table.table->label, table.denial);
}

Refusal unknown_table(std::string_view name, Exposer& exposer) {
  std::vector<std::string_view> known;
  for (const TableEntry& table : exposer.schema().list()) {
    if (!table.is_partition && denial_of(table, exposer.access()).empty())
      known.push_back(table.label);
  }
  return Refusal("There is no table '{}'.{}", excerpt(name), suggestions(name, known, "tables"));
}

Refusal unknown_column(std::string_view name, const Exposer& exposer) {
  const std::string_view bare = name.substr(name.rfind('.') + 1);
  std::vector<std::string_view> known;
  for (const Exposure& table : exposer.touched()) {
    if (!table.denial.empty()) continue;
    for (const ExposedColumn& column : table.columns) {
      const std::string& candidate = column.column->name;
      if (column.is_blocked()) {
        if (ascii_lower(candidate) == ascii_lower(bare)) throw blocked_column(column);
      } else if (std::ranges::find(known, candidate) == known.end()) {
        known.push_back(candidate);
      }
    }
  }
  const bool needs_quotes = exposer.schema().dialect() == Dialect::kPostgres &&
                            std::ranges::any_of(known, [&](std::string_view candidate) {
                              return candidate != bare && ascii_lower(candidate) == bare;
                            });
  return Refusal("There is no column '{}' at that place in the query.{}{}", excerpt(name),
                 suggestions(bare, known, "columns"),
                 needs_quotes ? " A name with capitals needs double quotes." : "");
}

ProtectedColumn blocked_column(const ExposedColumn& column) {
  return ProtectedColumn("{}, so a query cannot name it. Leave it out; SELECT * does so by itself.",
                         described(column));
}

ProtectedColumn masked_column(const ExposedColumn& column, std::string_view doing) {
  std::vector<std::string_view> key;
  for (const Column& each : column.table->columns) {
    if (each.in_primary_key && &each != column.column) key.push_back(each.name);
  }
  return ProtectedColumn(
      "{}, so {} it would give a wrong answer. It can be selected as it is, counted, or tested "
      "with IS NULL. Use {} instead; the owner can lift the mask with PII_REVEAL.",
      described(column), doing,
      key.empty() ? "another column" : fmt::format("the table's key ({})", join(key)));
}

std::string_view without_values(std::string_view message) {
  return trim(message.substr(0, message.find_first_of("\"':(0123456789")));
}

}  // namespace erp_bridge::sql
