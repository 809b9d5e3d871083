#include "backends/common/error.h"
#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql::usage_detail {
namespace {

bool joins(Tokens tokens, size_t i) {
  if (at(tokens, i - 1).is('.') || (!tokens[i].is("join") && at(tokens, i + 1).is('('))) {
    return tokens[i].is(',');
  }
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

Fields all_fields(const Scope& scope, size_t first_source) {
  Fields fields;
  for (size_t i = first_source; i < scope.sources.size(); ++i) {
    std::ranges::copy_if(scope.sources[i].fields, std::back_inserter(fields),
                         [](const Field& field) { return !field.is_merged; });
  }
  return fields;
}

void Reader::from_clause(Tokens tokens, Scope& scope) {
  size_t first_on_right = scope.sources.size();
  bool is_natural = false;
  for (size_t i = 0; i < tokens.size();) {
    if (joins(tokens, i)) {
      is_natural |= tokens[i++].is("natural");
    } else if (tokens[i].is("on")) {
      int brackets = 0;
      const size_t end = find_outside(tokens, i + 1, [&](size_t j) {
        brackets += tokens[j].is('[') ? 1 : tokens[j].is(']') ? -1 : 0;
        return brackets == 0 && joins(tokens, j);
      });
      condition(tokens.subspan(i + 1, end - i - 1), scope);
      i = end;
    } else if (tokens[i].is("using") && at(tokens, i + 1).is('(')) {
      for (const Token& name : inside(tokens, ++i)) {
        if (can_be_name(name)) join_on(name.name, scope, first_on_right);
      }
      i += tokens[i].extent;
    } else if (i == 0 || joins(tokens, i - 1)) {
      first_on_right = scope.sources.size();
      i = from_item(tokens, i, scope);
      if (!std::exchange(is_natural, false)) continue;
      for (const Field& field : all_fields(scope, first_on_right)) {
        join_on(field.name, scope, first_on_right);
      }
    } else {
      i += tokens[i].extent;  // an index hint or a sampling method
    }
  }
}

// Returns where the item ends.
size_t Reader::from_item(Tokens tokens, size_t start, Scope& scope) {
  size_t i = start;
  if (is_postgres_ && tokens[i].is_any({"lateral", "only"})) ++i;
  if (at(tokens, i).is("rows") && at(tokens, i + 1).is("from")) ++i;
  const size_t first = scope.sources.size();
  Source source;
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
      condition(inside(tokens, i), scope);
      source.alias = name.back().name;
      i += tokens[i].extent;
      if (at(tokens, i).is("with")) i += 2;  // ORDINALITY
    } else {
      source = relation(at(name, name.size() - 3).name, name.back().name);
    }
  }
  if (at(tokens, i).is("as")) ++i;
  if (is_alias(tokens, i)) {
    if (is_join) source.fields = all_fields(scope, first);
    source.alias = tokens[i++].name;
    if (at(tokens, i).is('(')) {
      rename(source.fields, inside(tokens, i));
      i += tokens[i].extent;
    }
    scope.sources.resize(first);
  } else if (is_join) {
    return i;
  }
  scope.sources.push_back(std::move(source));
  return i;
}

Source Reader::relation(std::string_view schema, const std::string& name) {
  Source source{name};
  for (auto named = named_.rbegin(); schema.empty() && named != named_.rend(); ++named) {
    if (named->name != name) continue;
    named->is_used = true;
    source.fields = named->fields;
    // Each mention is a different set of rows.
    const int shift = occurrences_;
    for (Field& field : source.fields) {
      if (field.occurrence != 0) field.occurrence += shift;
      occurrences_ = std::max(occurrences_, field.occurrence);
    }
    constexpr int kMostOccurrences = 1 << 28;
    if (occurrences_ > kMostOccurrences) occurrences_ = 0;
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
  ++occurrences_;
  source.fields.reserve(source.table->columns.size());
  for (const ExposedColumn& column : source.table->columns) {
    if (view_ || !column.is_blocked()) {
      source.fields.push_back({{column.column->key, &column}, occurrences_});
    }
  }
  return source;
}

void Reader::join_on(std::string_view name, Scope& scope, size_t first_on_right) {
  Field* left = nullptr;
  for (size_t i = 0; i < scope.sources.size(); ++i) {
    for (Field& field : scope.sources[i].fields) {
      if (field.name != name || field.is_merged) continue;
      if (i < first_on_right) {
        left = &field;
      } else if (left != nullptr) {
        check(*left, Use::kFilter);
        check(field, Use::kFilter);
        field.is_merged = true;
        scope.joined.emplace_back(*left, field);
      }
    }
  }
}

}  // namespace erp_bridge::sql::usage_detail
