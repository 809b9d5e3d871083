#include <map>

#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql::usage_detail {
namespace {

bool joins(Tokens tokens, size_t i) {
  if (!tokens[i].is("join") && at(tokens, i + 1).is('(')) return tokens[i].is(',');
  return tokens[i].is(',') ||
         tokens[i].is_any({"join", "natural", "left", "right", "full", "inner", "cross", "outer"});
}

bool is_alias(Tokens tokens, size_t i) {
  return can_be_name(at(tokens, i)) && !joins(tokens, i) &&
         !tokens[i].is_any({"on", "using", "indexed", "not", "tablesample"});
}

}  // namespace

void rename(Fields& fields, Tokens names) {
  const std::vector<Tokens> list = split_at_commas(names);
  fields.resize(std::max(fields.size(), list.size()));
  for (size_t i = 0; i < list.size(); ++i) fields[i].name = list[i][0].name;
}

void Reader::from_condition(Tokens tokens, Scope& scope) {
  if (is_postgres_) {
    condition(tokens, scope);
  } else {
    scope.deferred.push_back(tokens);
  }
}

void Reader::from_clause(Tokens tokens, Scope& scope) {
  // Where the columns of the present join's two sides start, in scope.star.
  size_t left = scope.star.size();
  size_t right = left;
  bool is_natural = false;
  for (size_t i = 0; i < tokens.size();) {
    if (joins(tokens, i)) {
      if (is_postgres_ && tokens[i].is(',')) left = scope.star.size();
      is_natural |= tokens[i++].is("natural");
    } else if (tokens[i].is("on")) {
      int brackets = 0;
      const size_t end = find_outside(tokens, i + 1, [&](size_t j) {
        brackets += tokens[j].is('[') ? 1 : tokens[j].is(']') ? -1 : 0;
        return brackets == 0 && joins(tokens, j);
      });
      from_condition(tokens.subspan(i + 1, end - i - 1), scope);
      i = end;
    } else if (tokens[i].is("using") && at(tokens, i + 1).is('(')) {
      std::vector<std::string> names;
      for (const Token& name : inside(tokens, ++i)) {
        if (can_be_name(name)) names.push_back(name.name);
      }
      join_on(names, scope, left, right);
      i += tokens[i].extent;
    } else if (i == 0 || joins(tokens, i - 1)) {
      right = scope.star.size();
      i = from_item(tokens, i, scope);
      if (!std::exchange(is_natural, false)) continue;
      std::vector<std::string> names;
      for (size_t j = left; j < right; ++j) names.push_back(scope.star[j]->name);
      join_on(names, scope, left, right);
    } else {
      // An index hint, or a sampling method and its arguments.
      if (tokens[i].is('(')) from_condition(inside(tokens, i), scope);
      i += tokens[i].extent;
    }
  }
}

// Returns where the item ends.
size_t Reader::from_item(Tokens tokens, size_t start, Scope& scope) {
  size_t i = start;
  if (is_postgres_ && tokens[i].is_any({"lateral", "only"})) ++i;
  if (at(tokens, i).is("rows") && at(tokens, i + 1).is("from")) ++i;
  const size_t first = scope.sources.size();
  const size_t first_column = scope.star.size();
  const size_t known_joins = scope.joined.size();
  Source source;
  bool is_function = false;
  bool is_join = false;
  if (at(tokens, i).is('(')) {
    is_join = !is_query(inside(tokens, i));
    if (is_join) {
      from_clause(inside(tokens, i), scope);
    } else {
      // Only LATERAL lets a subquery see the items before it.
      source.fields = query(inside(tokens, i), i > start ? &scope : scope.outer);
    }
    i += tokens[i].extent;
  } else if (i < tokens.size()) {
    const Tokens name = tokens.subspan(i, name_length(tokens, i));
    i += name.size();
    if (at(tokens, i).is('(')) {
      from_condition(inside(tokens, i), scope);
      is_function = true;
      source.alias = name.back().name;
      i += tokens[i].extent;
      if (at(tokens, i).is("with")) i += 2;  // ORDINALITY
    } else {
      source = relation(at(name, name.size() - 3).name, name.back().name);
    }
  }
  if (at(tokens, i).is("as")) ++i;
  const bool has_alias = is_alias(tokens, i);
  // SQLite has its own order for the columns of a USING in parentheses.
  scope.star_is_unsure |=
      !is_postgres_ &&
      (is_function || (is_join && scope.joined.size() > known_joins && (has_alias || start > 0)));
  if (is_join && !has_alias) return i;
  if (is_join) {
    for (const Field* field : std::span(scope.star).subspan(first_column)) {
      source.fields.push_back(*field);
    }
    scope.star.resize(first_column);
    // In SQLite, the names inside the parentheses can still be used.
    if (is_postgres_) scope.sources.resize(first);
  }
  if (has_alias) {
    source.alias = tokens[i++].name;
    if (at(tokens, i).is('(')) {
      rename(source.fields, inside(tokens, i));
      i += tokens[i].extent;
    }
  }
  for (Field& field : scope.sources.emplace_back(std::move(source)).fields) {
    scope.star.push_back(&field);
    if (view_ && field.is_protected()) protected_names_.insert(field.name);
  }
  return i;
}

// Each mention of a query or a view is a different set of rows.
void Reader::number_anew(Fields& fields) {
  std::map<int, int> numbers;
  for (Field& field : fields) {
    if (field.occurrence == 0) continue;
    int& number = numbers[field.occurrence];
    if (number == 0) number = ++occurrences_;
    field.occurrence = number;
  }
}

Source Reader::relation(std::string_view schema, const std::string& name) {
  Source source{name};
  for (auto named = named_.rbegin(); schema.empty() && named != named_.rend(); ++named) {
    if (named->name != name) continue;
    named->is_used_early |= !named->is_read;
    order_is_telling |= named->order_is_telling;
    add_work(named->fields.size());
    source.fields = named->fields;
    number_anew(source.fields);
    return source;
  }
  source.table = exposer_.find(schema, name);
  if (view_ && source.table == nullptr) {
    throw Refusal("it reads '{}', which is a catalog or is not there", name);
  }
  if (source.table == nullptr) return source;
  const Table& table = *source.table->table;
  if (view_ && (source.table->is_unsafe || (source.table->is_hidden && !view_->may_read_hidden))) {
    throw Refusal("it is made from '{}', which cannot be read", table.label);
  }
  order_is_telling |= view_ && source.table->order_is_telling;
  source.fields.reserve(source.table->columns.size());
  for (const ExposedColumn& column : source.table->columns) {
    if (!view_ && column.is_blocked()) continue;
    source.fields.push_back(
        {{column.column->key, &column, false, table.is_view ? column.base : &column,
          table.is_view ? column.occurrence : 1}});
  }
  number_anew(source.fields);
  return source;
}

void Reader::join_on(const std::vector<std::string>& names, Scope& scope, size_t left,
                     size_t right) {
  std::vector<Field*>& star = scope.star;
  add_work(names.size() * star.size() / 16);
  size_t merged = left;
  for (const std::string& name : names) {
    for (size_t j = right; j < star.size(); ++j) {
      if (star[j]->name != name) continue;
      for (size_t i = left; i < right; ++i) {
        if (star[i]->name != name) continue;
        check(*star[i], Use::kFilter);
        check(*star[j], Use::kFilter);
        scope.joined.emplace_back(*star[i], *star[j]);
        star[j]->is_merged = true;
        // PostgreSQL puts the shared columns first.
        if (!is_postgres_ || i < merged) continue;
        const std::span<Field*> moved = std::span(star).subspan(merged, i + 1 - merged);
        std::ranges::rotate(moved, moved.end() - 1);
        ++merged;
      }
    }
  }
  std::erase_if(star, [](const Field* field) { return field->is_merged; });
}

}  // namespace erp_bridge::sql::usage_detail
