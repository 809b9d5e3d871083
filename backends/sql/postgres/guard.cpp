#include "backends/sql/postgres/guard.h"

#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/sql/refusals.h"

namespace erp_bridge::sql::pg {
namespace {

using privacy::DataClass;
using sqlite::quote_name;

// As privacy::mask, but that a field with more than one address in it keeps no hint.
std::string mask_of(const ExposedColumn& column) {
  const std::string name = quote_name(column.column->name);
  const std::string text = fmt::format(R"(btrim({}::text COLLATE "C"))", name);
  const auto with_hint = [&](std::string_view hint) {
    return fmt::format("CASE {} WHEN num_nonnulls({}) = 1 THEN '***' END", hint, name);
  };
  switch (column.mask_style()) {
    case DataClass::kPersonName:
    case DataClass::kCustomerName: return fmt::format("left(left({}, -1), 1) || '***'", text);
    case DataClass::kEmail:
      return with_hint(fmt::format(
          "WHEN {0} ~ '^[^@]*@[-.A-Za-z0-9]*$' THEN left(left(split_part({0}, '@', 1), -1), 1) || "
          "'***@' || split_part({0}, '@', 2)",
          text));
    case DataClass::kPhone:
    case DataClass::kNationalId:
    case DataClass::kTaxId:
    case DataClass::kBankAccount:
      return with_hint(
          fmt::format("WHEN {0} ~ '([0-9].*){{6}}' THEN '***' || right(regexp_replace({0}, "
                      "'[^0-9]+', '', 'g'), 2)",
                      text));
    default: return with_hint("");
  }
}

class Guard {
 public:
  Guard(Tokens query, const Syntax& syntax, Session& session, Exposer& exposer)
      : query_(query),
        sql_(text_of(query)),
        session_(session),
        exposer_(exposer),
        syntax_(syntax),
        uses_unnamed_columns_(syntax.uses_unnamed_columns) {}

  GuardedQuery run() {
    for (const TableReference& reference : syntax_.tables) tables_.push_back(&resolve(reference));
    check_types();
    for (const ColumnReference& column : syntax_.columns) check_column(column);
    GuardedQuery guarded{.usage = check_usage(query_, exposer_)};
    for (size_t i = 0; i < tables_.size(); ++i) replace(syntax_.tables[i], *tables_[i]);
    std::ranges::move(guarded.usage.wider_groups, std::back_inserter(edits_));
    guarded.sql = with_edits(sql_, std::move(edits_));
    for (const Exposure& table : exposer_.touched()) {
      for (const Index& index : table.table->indexes)
        guarded.avoids_index_order |= table.is_telling(index);
    }
    return guarded;
  }

 private:
  const Exposure& resolve(const TableReference& reference) {
    if (reference.schema == "information_schema" || reference.schema.starts_with("pg_")) {
      throw reads_catalog();
    }
    const Exposure* table = exposer_.find(reference.schema, reference.name);
    if (table == nullptr && reference.name.starts_with("pg_")) throw reads_catalog();
    if (table == nullptr) throw unknown_table(reference.name, exposer_);
    if (!table->denial.empty()) throw denied_table(*table);
    return *table;
  }

  // A cast can look up any name in the catalogs, or list a table's columns.
  void check_types() const {
    constexpr auto kLookups =
        names("regclass", "regcollation", "regconfig", "regdictionary", "regnamespace", "regoper",
              "regoperator", "regproc", "regprocedure", "regrole", "regtype", "aclitem");
    for (const auto& [schema, name] : syntax_.types) {
      std::string_view type = name;
      if (type.starts_with('_')) type.remove_prefix(1);
      const auto table = session_.listing().positions.find({schema, std::string(type)});
      const bool is_denied =
          table != session_.listing().positions.end() &&
          !denial_of(session_.listing().tables[table->second], exposer_.access()).empty();
      if (is_denied || std::ranges::find(kLookups, type) != kLookups.end()) throw reads_catalog();
    }
  }

  void check_column(const ColumnReference& column) {
    const std::string& name = column.names.back();
    const auto has_it = [&](const Exposure* table) { return table->column(name) != nullptr; };
    const bool is_row =
        column.names.size() == 1 && std::ranges::any_of(syntax_.tables, [&](const auto& table) {
          return table.alias == name || table.name == name;
        });
    const bool may_be_call = column.names.size() > 1 && std::ranges::none_of(tables_, has_it);
    uses_unnamed_columns_ |= name.empty() || is_row || may_be_call;
    named_.insert(name);
    if (column.names.size() == 1) return;
    const std::string& qualifier = column.names[column.names.size() - 2];
    if (session_.listing().unsafe.fields.contains(name) && !is_surely_column(qualifier, name)) {
      throw Refusal(
          "'{0}.{1}' could call the function {1}, which is not allowed; if it is a "
          "column, leave out '{0}.'.",
          excerpt(qualifier), name);
    }
    // A subquery has no schema.
    if (column.names.size() == 3)
      edits_.push_back({text_of(name_at(column.position).first(2)), " "});
  }

  bool is_surely_column(const std::string& qualifier, const std::string& name) const {
    if (syntax_.other_aliases.contains(qualifier) || syntax_.other_aliases.contains(""))
      return false;
    bool is_found = false;
    for (size_t i = 0; i < tables_.size(); ++i) {
      const TableReference& reference = syntax_.tables[i];
      if ((reference.alias.empty() ? reference.name : reference.alias) != qualifier) continue;
      const ExposedColumn* column = tables_[i]->column(name);
      if (column == nullptr || column->is_blocked()) return false;
      is_found = true;
    }
    return is_found;
  }

  Tokens name_at(size_t position) const {
    const char* start = sql_.data() + position;
    const auto token = std::ranges::lower_bound(query_, start, {},
                                                [](const Token& each) { return each.text.data(); });
    if (token == query_.end() || token->text.data() != start || !token->is_name())
      throw unusual_name();
    const auto index = static_cast<size_t>(token - query_.begin());
    const Tokens name = query_.subspan(index, name_length(query_, index));
    if (at(query_, index + name.size()).is('&')) throw unusual_name();
    return name;
  }

  static Refusal unusual_name() {
    return Refusal(
        "A name is written in a way that is not allowed; write it plainly, or in double quotes.");
  }

  void replace(const TableReference& reference, const Exposure& table) {
    const Tokens name = name_at(reference.position);
    if (name.back().name != reference.name) throw unusual_name();
    if (!table.has_protected_column() && !table.order_is_telling) {
      edits_.push_back({text_of(name), qualified(*table.table)});
      return;
    }
    auto first = static_cast<size_t>(name.data() - query_.data());
    const size_t end = first + name.size();
    if (reference.is_only && at(query_, first - 1).is("only")) --first;
    const bool is_whole_query = at(query_, first - 1).is("table");
    if (is_whole_query) --first;
    std::string select = fmt::format("(SELECT {} FROM {}{})", columns_of(table),
                                     reference.is_only ? "ONLY " : "", qualified(*table.table));
    if (table.order_is_telling)
      select = fmt::format("(SELECT * FROM {} m ORDER BY ROW(m.*)::text)", select);
    if (reference.alias.empty()) select += " AS " + quote_name(reference.name);
    edits_.push_back({text_of(query_.subspan(first, end - first)),
                      (is_whole_query ? "SELECT * FROM " : "") + select + " "});
  }

  // Masks that the query cannot reach are left out, since parsing them takes longer than it does.
  std::string columns_of(const Exposure& table) const {
    std::vector<std::string> columns;
    for (const ExposedColumn& column : table.columns) {
      const std::string& name = column.column->name;
      if (!column.is_protected()) {
        columns.push_back(quote_name(name));
      } else if (!column.is_blocked() && (uses_unnamed_columns_ || named_.contains(name))) {
        columns.push_back(mask_of(column) + " AS " + quote_name(name));
      }
    }
    return join(columns);
  }

  Tokens query_;
  std::string_view sql_;
  Session& session_;
  Exposer& exposer_;
  const Syntax& syntax_;
  bool uses_unnamed_columns_;
  std::vector<const Exposure*> tables_;  // for each of syntax_.tables
  std::set<std::string_view> named_;
  std::vector<Edit> edits_;
};

}  // namespace

GuardedQuery guard(Tokens query, Planning planning, Session& session, Exposer& exposer) {
  // The parser has no limit on how deep it recurses.
  constexpr ptrdiff_t kMostParts = 8000;
  const auto parts = std::ranges::count_if(query, [](const Token& token) {
    return token.kind == Token::Kind::kWord ||
           (token.kind == Token::Kind::kSymbol && !token.is(','));
  });
  if (parts > kMostParts) {
    throw Refusal("The SQL has more than {} words and operators; simplify it.", kMostParts);
  }
  const std::string sql(text_of(query));
  const auto read = [&] { return read_syntax(sql, session.listing().unsafe); };
  if (planning == Planning::kAfresh) return Guard(query, read(), session, exposer).run();
  // The server would not notice that a plan is out of date. It reads a string such as 'today' only
  // once, and it chooses a table's policies by the roles that the login had at the time.
  if (session.listing().has_row_security ||
      std::ranges::count(query, Token::Kind::kString, &Token::kind) > 0) {
    throw Error("No plan can be kept for this query.");
  }
  return Guard(query, *session.listing().syntaxes.find_or_make(sql, read), session, exposer).run();
}

}  // namespace erp_bridge::sql::pg
