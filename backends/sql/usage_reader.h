#pragma once

// The workings of usage.h. It reads the clauses of a SELECT and the names in them, in either
// dialect, and leaves the grammar of expressions to the engines.

#include <deque>

#include "backends/common/error.h"
#include "backends/sql/usage.h"

namespace erp_bridge::sql::usage_detail {

struct Field : Lineage {
  bool is_merged = false;  // into its namesake, by USING or NATURAL
  // Within one SELECT: the column of FROM that it is, and its position among the results, from 1.
  const Field* slot = nullptr;
  size_t position = 0;
};
using Fields = std::vector<Field>;

// An item of FROM.
struct Source {
  std::string alias;
  Fields fields;
  const Exposure* table = nullptr;
};

// A column that is used outside any aggregate, where a GROUP BY has to account for it.
struct Loose {
  Field field;
  Tokens name;          // or the * that stands for it
  Tokens value;         // of the result that it is a part of, if any
  size_t position = 0;  // of that result
  bool has_alias = false;
};

struct Scope {
  Scope* outer = nullptr;
  std::deque<Source> sources;
  std::vector<Field*> star;      // what * stands for, in its order
  bool star_is_unsure = false;   // it may have other columns, or another order
  std::vector<Tokens> deferred;  // conditions in FROM, which in SQLite see all of the SELECT
  Fields results;
  std::vector<std::pair<Field, Field>> joined;  // columns that ON or USING makes equal
  bool is_past_grouping = false;
  std::vector<Loose> loose;
  int open_aggregates = 0;
  bool has_aggregate = false;
  bool has_protected_extreme = false;  // min or max of a protected value
  bool follows_row_order = false;      // it numbers its rows, or lists them in a value
};

enum class Use { kCompute, kFilter, kSort, kGroup };

class Reader {
 public:
  struct ViewRules {
    bool may_read_hidden = false;
  };

  Reader(Exposer& exposer, std::optional<ViewRules> view)
      : exposer_(exposer),
        view_(view),
        is_postgres_(exposer.schema().dialect() == Dialect::kPostgres) {}

  Fields query(Tokens tokens, Scope* outer);

  std::vector<Edit> wider_groups;
  bool order_is_telling = false;
  std::set<const ExposedColumn*> followed;

  // Whether some name that was not understood may be that of a protected column.
  bool has_lost_track() const;

 private:
  struct Named {
    std::string name;
    Fields fields;
    bool order_is_telling = false;
    bool is_read = false;
    bool is_used_early = false;  // before it was read
  };

  struct Unresolved {
    std::string_view name;
    bool is_qualified = false;
  };

  // usage.cpp
  Fields compound(Tokens tokens, Tokens tail, Scope* outer);
  Fields select(Tokens tokens, Tokens tail, Scope* outer);
  Fields result_list(Tokens list, Scope& scope);

  // usage_with.cpp
  Tokens with_clause(Tokens tokens, Scope* outer);

  // usage_terms.cpp
  Field term(Tokens tokens, Scope& scope, Use use);
  void order_and_limit(Tokens tail, Scope& scope);

  // usage_groups.cpp
  Fields group_by(Tokens list, Scope& scope);
  Fields grouping(Tokens list, Scope& scope);
  void require_keys(const Fields& group, const Scope& scope);
  void combine(Fields& results, const Fields& arm);
  static void check_picked_rows(Tokens list, const Fields& group, const Scope& scope);
  void widen_group(const Token& before_list, const Fields& group, const Scope& scope);

  // usage_sources.cpp
  void from_clause(Tokens tokens, Scope& scope);
  size_t from_item(Tokens tokens, size_t start, Scope& scope);
  void from_condition(Tokens tokens, Scope& scope);
  Source relation(std::string_view schema, const std::string& name);
  void number_anew(Fields& fields);
  void join_on(const std::vector<std::string>& names, Scope& scope, size_t left, size_t right);

  // usage_expressions.cpp
  Field expression(Tokens tokens, Scope& scope);
  Field subquery(Tokens tokens, size_t open, Scope& scope);
  Field call(Tokens tokens, size_t open, Scope& scope);
  Field named_value(Tokens name, Scope& scope);
  Field* reference(Tokens tokens, Scope& scope);
  void condition(Tokens tokens, Scope& scope);
  void check(const Field& field, Use use);
  void add_work(size_t amount);

  Exposer& exposer_;
  std::optional<ViewRules> view_;  // empty for a caller's query
  bool is_postgres_;
  std::deque<Named> named_;             // by WITH, innermost last
  std::vector<Unresolved> unresolved_;  // keywords among them; only kept for a view
  std::set<std::string, std::less<>> protected_names_;
  int occurrences_ = 0;
  int depth_ = 0;
  size_t work_ = 0;
};

bool is_query(Tokens tokens);

// Makes `field` stand for the values of `other` too.
void absorb(Field& field, const Field& other);

void rename(Fields& fields, Tokens names);

// Without the parentheses that stand around all of it, unless they hold a query.
Tokens unwrapped(Tokens tokens);

Refusal untraceable();
Refusal picks_by_order();

}  // namespace erp_bridge::sql::usage_detail
