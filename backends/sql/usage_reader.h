#pragma once

// The workings of usage.h. It reads the clauses of a SELECT and the names in them, in either
// dialect, and leaves the grammar of expressions to the engines.

#include <deque>

#include "backends/sql/usage.h"

namespace erp_bridge::sql::usage_detail {

struct Field : Lineage {
  int occurrence = 0;       // which mention of a table it is an unchanged column of; else 0
  bool is_merged = false;   // into its namesake, by USING or NATURAL
  bool is_grouped = false;  // named where a GROUP BY has to account for it
};
using Fields = std::vector<Field>;

// An item of FROM.
struct Source {
  std::string alias;
  Fields fields;
  const Exposure* table = nullptr;
};

struct Scope {
  Scope* outer = nullptr;
  std::deque<Source> sources;
  Fields results;
  std::vector<std::pair<Field, Field>> joined;  // columns that ON or USING makes equal
  bool is_past_grouping = false;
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

 private:
  struct Named {
    std::string name;
    Fields fields;
    bool is_used = false;
  };

  // usage.cpp
  Tokens with_clause(Tokens tokens, Scope* outer);
  Fields compound(Tokens tokens, Tokens tail, Scope* outer);
  Fields select(Tokens tokens, Tokens tail, Scope* outer);
  void result_item(Tokens item, Scope& scope);
  Fields terms(Tokens list, Scope& scope, Use use);
  void order_and_limit(Tokens tail, Scope& scope);
  void require_keys(const Fields& group, const Scope& scope);
  void widen_group(const Token& by, const Fields& group, const Scope& scope);

  // usage_sources.cpp
  void from_clause(Tokens tokens, Scope& scope);
  size_t from_item(Tokens tokens, size_t start, Scope& scope);
  Source relation(std::string_view schema, const std::string& name);
  void join_on(std::string_view name, Scope& scope, size_t first_on_right);

  // usage_expressions.cpp
  Field expression(Tokens tokens, Scope& scope);
  Field* reference(Tokens tokens, Scope& scope);
  Field whole_row(Tokens tokens, Scope& scope) const;
  void condition(Tokens tokens, Scope& scope);
  void check(const Field& field, Use use);

  Exposer& exposer_;
  std::optional<ViewRules> view_;  // empty for a caller's query
  bool is_postgres_;
  std::deque<Named> named_;  // by WITH, innermost last
  int occurrences_ = 0;
  int depth_ = 0;
  size_t work_ = 0;
};

bool is_query(Tokens tokens);

// Makes `field` stand for the values of `other` too.
void absorb(Field& field, const Field& other);

void rename(Fields& fields, Tokens names);

// What * stands for.
Fields all_fields(const Scope& scope, size_t first_source = 0);

}  // namespace erp_bridge::sql::usage_detail
