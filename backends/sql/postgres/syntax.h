#pragma once

#include <set>

#include "backends/sql/tokens.h"

namespace erp_bridge::sql::pg {

using NameSet = std::set<std::string, std::less<>>;

// What one database's owner has added to the language, or what is otherwise unsafe in it.
struct UnsafeNames {
  NameSet functions;  // the owner's own, which could take the place of an allowed one
  NameSet fields;     // functions that `row.name` would call
  NameSet operators;  // those that may call one of the owner's functions
  NameSet types;      // those to which a cast may call one
  // A cast between two built-in types that calls one, and which any expression may set off.
  std::string implicit_cast;
  bool is_utf8 = true;  // otherwise the server folds and cuts names as the parser does not
};

struct TableReference {
  std::string schema;
  std::string name;
  std::string alias;
  size_t position = 0;  // in bytes
  bool is_only = false;
};

struct ColumnReference {
  std::vector<std::string> names;  // the last is empty for *
  size_t position = 0;
};

struct Syntax {
  std::vector<TableReference> tables;
  std::vector<ColumnReference> columns;
  NameSet other_aliases;  // of all in FROM that is not a table under its own column names
  std::set<std::pair<std::string, std::string>> types;  // each after its schema, if written
  bool uses_unnamed_columns = false;
};

// Parses with PostgreSQL's own grammar. Throws Refusal unless it is one SELECT that neither writes
// nor locks, and calls only allowed functions by name.
Syntax read_syntax(const std::string& sql, const UnsafeNames& unsafe);

// Sorted.
const std::vector<std::string_view>& allowed_functions();

}  // namespace erp_bridge::sql::pg
