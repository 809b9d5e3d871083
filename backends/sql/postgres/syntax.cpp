#include "backends/sql/postgres/syntax.h"

#include <utf8proc.h>

#include "backends/common/json_reader.h"
#include "backends/common/text.h"
#include "backends/sql/postgres/libraries.h"
#include "backends/sql/refusals.h"

namespace erp_bridge::sql::pg {
namespace {

JsonDocument parse(const std::string& sql) {
  const PgQueryParseResult result = parser().pg_query_parse(sql.c_str());
  const std::unique_ptr<const PgQueryParseResult, void (*)(const PgQueryParseResult*)> owner(
      &result, [](const PgQueryParseResult* done) { parser().pg_query_free_parse_result(*done); });
  if (result.error != nullptr) {
    constexpr size_t kLongestMessage = 200;
    throw Refusal("PostgreSQL cannot run this: {}. Send one read-only SELECT in its dialect.",
                  excerpt(result.error->message, kLongestMessage));
  }
  auto tree = JsonDocument::try_parse(result.parse_tree, {.depth = 2000, .values = 1'000'000});
  if (!tree) throw Refusal("The SQL is too deeply nested to check; simplify it.");
  return std::move(*tree);
}

std::vector<std::string> names_in(JsonView list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (size_t i = 0; i < list.size(); ++i) {
    names.emplace_back(list.at(i)["String"]["sval"].string_or_empty());
  }
  return names;
}

size_t position_of(JsonView node) {
  return node["location"].exists() ? static_cast<size_t>(node["location"].integer()) : 0;
}

bool has_foreign_capital(std::string_view word) {
  while (!word.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(word.data()),
                                         std::ssize(word), &code);
    if (length <= 0 || (length > 1 && utf8proc_tolower(code) != code)) return true;
    word.remove_prefix(static_cast<size_t>(length));
  }
  return false;
}

// The server, the parser and the tokens must all take a name for the same one.
void check_spelling(const std::string& sql, bool is_utf8) {
  constexpr size_t kLongestName = 63;
  if (is_utf8 && sql.find("&\"") == std::string::npos) return;
  const std::vector<Token> tokens = tokenize(sql, Dialect::kPostgres);
  for (const Token& token : tokens) {
    if (token.is("u") && std::string_view(token.end()).starts_with("&\"")) {
      throw Refusal("A name is written with U&, which is not allowed; write it plainly.");
    }
    if (is_utf8 || !token.is_name() || std::ranges::all_of(token.name, is_ascii)) continue;
    if (token.name.size() > kLongestName) {
      throw Refusal("The name '{}' is too long; use a shorter one.", excerpt(token.name));
    }
    if (token.kind == Token::Kind::kWord && has_foreign_capital(token.name)) {
      throw Refusal(
          "This database may read '{}' with or without its capitals; write it in lower case, or "
          "in double quotes.",
          excerpt(token.text));
    }
  }
}

class Walker {
 public:
  explicit Walker(const UnsafeNames& unsafe) : unsafe_(unsafe) {}

  void walk(JsonView node) {
    if (node.is_array()) {
      for (size_t i = 0; i < node.size(); ++i) walk(node.at(i));
    } else if (node.is_object()) {
      const size_t outer = visible_.size();
      if (node["withClause"].exists()) with_clause(node["withClause"]);
      for (const auto& [key, member] : node.members()) {
        if (key != "withClause" && visit(key, member)) walk(member);
      }
      visible_.resize(outer);
    }
  }

  Syntax found;

 private:
  // Without RECURSIVE, a query's own name still means the table of that name.
  void with_clause(JsonView clause) {
    const std::vector<JsonView> queries = clause["ctes"].elements();
    const auto name_of = [](JsonView query) {
      return query["CommonTableExpr"]["ctename"].string();
    };
    if (clause["recursive"].exists()) {
      std::ranges::transform(queries, std::back_inserter(visible_), name_of);
    }
    for (const JsonView query : queries) {
      walk(query);
      visible_.push_back(name_of(query));
    }
  }

  // Returns whether to look inside.
  bool visit(std::string_view key, JsonView node) {
    if (key == "RangeVar") {
      table(node);
      return false;
    }
    if (key == "ColumnRef") {
      found.columns.push_back({names_in(node["fields"]), position_of(node)});
      const std::vector<std::string>& names = found.columns.back().names;
      // As a cast, `row._name` gives an array of a table's rows.
      if (names.size() > 1 && names.back().starts_with('_')) type({names.back()});
      return false;
    }
    unwritten_operators(key, node);
    if (key == "FuncCall") {
      function(names_in(node["funcname"]));
    } else if (key == "indirection") {
      for (const std::string& name : names_in(node)) {
        if (unsafe_.fields.contains(name)) throw forbidden_function(name, {});
        if (name.starts_with('_')) type({name});
      }
    } else if ((key == "name" || key == "operName" || key == "useOp") && node.is_array()) {
      const std::vector<std::string> name = names_in(node);
      const bool is_built_in = name.size() == 2 && name[0] == "pg_catalog";
      if (!name.empty() && !is_built_in) use_operator(name.back());
    } else if (key == "typeName") {
      type(names_in(node["names"]));
    } else if (key == "aliasname") {
      found.other_aliases.emplace(node.string());
    } else if (key == "RangeFunction" || key == "RangeTableFunc") {
      found.other_aliases.emplace();  // it may go by a name that is not written as an alias
    } else if (key == "isNatural" || key == "usingClause" || key == "colnames") {
      found.uses_unnamed_columns = true;
    } else if (key == "intoClause") {
      throw not_a_select("SELECT INTO");
    } else if (key == "lockingClause") {
      throw not_a_select("A locking clause such as FOR UPDATE");
    } else if (key.ends_with("Stmt") && key != "SelectStmt") {
      throw not_a_select(ascii_upper(key.substr(0, key.rfind("Stmt"))));
    }
    return true;
  }

  void use_operator(std::string_view name) const {
    if (unsafe_.operators.contains(name)) {
      throw Refusal(
          "The operator {0} is not allowed, as it may call one of the database's own functions; "
          "write OPERATOR(pg_catalog.{0}) for the built-in one.",
          name);
    }
  }

  // Some syntax looks up an operator that it does not name.
  void unwritten_operators(std::string_view key, JsonView node) const {
    if (unsafe_.operators.empty()) return;
    if (key == "kind" && node.string_or_empty().find("BETWEEN") != std::string_view::npos) {
      for (const std::string_view name : {"<", "<=", ">", ">="}) use_operator(name);
    }
    const bool is_in_query = key == "SubLink" && !node["operName"].exists() &&
                             node["subLinkType"].string_or_empty() == "ANY_SUBLINK";
    if (is_in_query || key == "usingClause" || key == "isNatural" ||
        (key == "CaseExpr" && node["arg"].exists())) {
      use_operator("=");
    }
    if (key == "cycle_clause") {
      for (const std::string_view name : {"=", "<>"}) use_operator(name);
    }
  }

  void type(const std::vector<std::string>& name) {
    if (name.empty()) return;
    const std::string& bare = name.back();
    const std::string schema = name.size() > 1 ? name[name.size() - 2] : "";
    if (schema == "information_schema" || bare.starts_with("pg_") || bare.starts_with("_pg_")) {
      throw reads_catalog();
    }
    if (unsafe_.types.contains(bare)) {
      throw Refusal(
          "A cast to '{}' is not allowed, as it may call one of the database's own functions; "
          "leave it out, or use another type.",
          bare);
    }
    found.types.emplace(schema, bare);
  }

  void table(JsonView node) {
    TableReference table{std::string(node["schemaname"].string_or_empty()),
                         std::string(node["relname"].string()),
                         std::string(node["alias"]["aliasname"].string_or_empty()),
                         position_of(node), !node["inh"].exists()};
    const bool is_named_query =
        table.schema.empty() && std::ranges::find(visible_, table.name) != visible_.end();
    const bool renames = node["alias"]["colnames"].exists();
    found.uses_unnamed_columns |= renames;
    if (is_named_query || renames) {
      found.other_aliases.insert(table.alias.empty() ? table.name : table.alias);
    }
    if (!is_named_query) found.tables.push_back(std::move(table));
  }

  void function(const std::vector<std::string>& name) const {
    const bool is_built_in = name.size() == 2 && name[0] == "pg_catalog";
    const bool is_plain = name.size() == 1 && !unsafe_.functions.contains(name[0]);
    if (!std::ranges::binary_search(allowed_functions(), std::string_view(name.back()))) {
      throw forbidden_function(name.back(), allowed_functions());
    }
    if (!is_built_in && !is_plain) {
      throw Refusal(
          "The function '{}' is not allowed, as it may be the database's own; write "
          "pg_catalog.{} for the built-in one.",
          excerpt(join(name, ".")), name.back());
    }
  }

  const UnsafeNames& unsafe_;
  std::vector<std::string_view> visible_;  // names given by WITH
};

}  // namespace

Syntax read_syntax(const std::string& sql, const UnsafeNames& unsafe) {
  if (!unsafe.implicit_cast.empty()) {
    throw Refusal(
        "No query can run, as any may call the database's own function {} through an implicit "
        "cast between built-in types. The owner can drop that cast, or make it explicit.",
        unsafe.implicit_cast);
  }
  check_spelling(sql, unsafe.is_utf8);
  const JsonDocument tree = parse(sql);
  const JsonView statements = tree.root()["stmts"];
  if (statements.size() != 1) throw not_a_select("A second statement");
  // A closing semicolon would end the statement that this one is wrapped in.
  if (statements.at(0)["stmt_len"].exists()) throw not_a_select("A second statement");
  Walker walker(unsafe);
  walker.walk(statements);
  return std::move(walker.found);
}

}  // namespace erp_bridge::sql::pg
