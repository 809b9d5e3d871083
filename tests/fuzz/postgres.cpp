// The input is a query, which gets those of PostgreSQL's checks that need no server.

#include "backends/common/text.h"
#include "backends/sql/postgres/syntax.h"
#include "backends/sql/refusals.h"
#include "backends/sql/usage.h"
#include "tests/fuzz/shop.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

using namespace sql;

class AsPostgres final : public Schema {
 public:
  explicit AsPostgres(Schema& tables) : tables_(tables) {}

  Dialect dialect() const override { return Dialect::kPostgres; }
  std::span<const TableEntry> list() override { return tables_.list(); }
  std::shared_ptr<const Table> find(std::string_view schema, std::string_view name) override {
    return tables_.find(schema, name);
  }
  std::vector<std::optional<RowCount>> count_rows(
      std::span<const TableEntry* const> tables) override {
    return tables_.count_rows(tables);
  }

 private:
  Schema& tables_;
};

std::optional<pg::Syntax> syntax_of(std::string_view sql) {
  return unless_refused([&] { return pg::read_syntax(std::string(sql), {}); });
}

std::string names_in(const pg::Syntax& syntax) {
  std::string names;
  for (const pg::TableReference& table : syntax.tables) names += table.name + " ";
  for (const pg::ColumnReference& column : syntax.columns) names += join(column.names, ".") + " ";
  return names;
}

// If the tokens end a comment or a string elsewhere than PostgreSQL does, a name can hide there.
void check_tokens(Tokens tokens, const pg::Syntax& syntax) {
  std::string bare;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (i > 0 && tokens[i - 1].end() != token.text.data()) bare += '\n';
    const bool is_string = token.kind == Token::Kind::kString;
    bare += !is_string ? token.text : token.text.starts_with('\'') ? "'s'" : " $$s$$ ";
  }
  const auto again = syntax_of(bare);
  require(!again || names_in(*again) == names_in(syntax), "comments and strings hold no name",
          bare);
}

bool is_refused(const std::string& sql, Exposer& exposer) {
  return !unless_refused([&] { return check_usage(tokenize(sql, Dialect::kPostgres), exposer); });
}

// Wherever the parser sees a column, a blocked one of an outer query must be noticed.
void check_names(Tokens tokens, const pg::Syntax& syntax, Exposer& exposer) {
  const std::string_view sql = text_of(tokens);
  if (ascii_lower(sql).find("password") != std::string::npos) return;
  for (const pg::ColumnReference& column : syntax.columns) {
    if (column.names.back().empty()) continue;
    const auto token = std::ranges::find(tokens, &sql[column.position],
                                         [](const Token& each) { return each.text.data(); });
    require(token != tokens.end(), "a token starts each name", column.names.back());
    const Tokens rest(token, tokens.end());
    const Edit edit{text_of(rest.first(name_length(rest, 0))), " password "};
    const std::string outer = fmt::format("SELECT ({}) FROM customers", with_edits(sql, {edit}));
    require(!syntax_of(outer) || is_refused(outer, exposer), "each column is checked", outer);
  }
}

void check_lineage(Tokens tokens, Exposer& exposer) {
  unless_refused([&] { return trace_view(tokens, exposer, false); });
  const auto usage = unless_refused([&] { return check_usage(tokens, exposer); });
  if (!usage) return;
  const std::string_view sql = text_of(tokens);
  const auto widened = unless_refused([&] { return with_edits(sql, usage->wider_groups); });
  require(!widened || syntax_of(*widened), "a wider GROUP BY is still SQL", widened.value_or(""));

  std::vector<std::string> names;
  for (const Lineage& column : usage->columns) {
    names.push_back(fmt::format("c{}", names.size()));
    if (!column.is_protected()) continue;
    const std::string filter =
        fmt::format("SELECT 1 FROM ({}) q({}) WHERE {} > ''", sql, join(names), names.back());
    require(is_refused(filter, exposer), "a masked result cannot be filtered on from outside",
            filter);
  }
}

}  // namespace

void check(std::string_view input) {
  static Shop shop(Shop::Secrets::kFirst, true);
  if (find_invalid_utf8(input)) return;
  const auto tokens = unless_refused([&] { return single_select(input, Dialect::kPostgres); });
  const auto syntax = tokens ? syntax_of(text_of(*tokens)) : std::nullopt;
  if (!syntax) return;
  check_tokens(*tokens, *syntax);
  shop.database().inspect(Deadline({}), [&](Schema& tables) {
    AsPostgres schema(tables);
    const privacy::Policy policy;
    const Access access{policy};
    Exposer exposer(schema, access);
    exposer.find("", "customers");
    check_names(*tokens, *syntax, exposer);
    check_lineage(*tokens, exposer);
  });
}

}  // namespace erp_bridge::fuzz
