#include "backends/sql/usage.h"

#include "backends/common/error.h"
#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql {
namespace usage_detail {
namespace {

bool is_set_operator(const Token& token) { return token.is_any({"union", "intersect", "except"}); }

bool starts_clause(Tokens tokens, size_t i) {
  const Token& token = tokens[i];
  if (at(tokens, i - 1).is('.') || at(tokens, i - 1).is("as")) return false;
  if (token.is("from")) return !at(tokens, i - 1).is("distinct");
  if (token.is("group")) return at(tokens, i + 1).is("by");
  if (token.is("window")) return at(tokens, i + 2).is("as") && at(tokens, i + 3).is('(');
  return token.is_any({"where", "having"});
}

Tokens clause(Tokens tokens, std::string_view keyword) {
  const size_t start = find_outside(
      tokens, 0, [&](size_t i) { return tokens[i].is(keyword) && starts_clause(tokens, i); });
  if (start == tokens.size()) return {};
  const size_t end =
      find_outside(tokens, start + 1, [&](size_t i) { return starts_clause(tokens, i); });
  return tokens.subspan(start + 1, end - start - 1);
}

// How many of the item's last tokens give it a name.
size_t alias_length(Tokens item) {
  if (item.size() < 2 || !can_be_name(item.back())) return 0;
  const Token& before = item[item.size() - 2];
  if (before.is("as")) return 2;
  const bool awaits_operand =
      (before.kind == Token::Kind::kSymbol && !before.is(')') && !before.is(']')) ||
      before.is_any({"and", "or", "not", "is", "in", "like", "ilike", "glob", "regexp", "match",
                     "escape", "collate", "from", "to", "zone", "over"});
  return awaits_operand || item.back().is_any({"end", "null", "isnull", "notnull"}) ? 0 : 1;
}

bool is_same(const Field& a, const Field& b) {
  return a.occurrence != 0 && a.occurrence == b.occurrence && a.origin == b.origin;
}

// Whether `group` has the whole primary key of the row that `field` belongs to.
bool has_key_of(const Field& field, const Fields& group) {
  if (field.occurrence == 0) return false;
  bool has_key = false;
  for (const Column& column : field.origin->table->columns) {
    if (!column.in_primary_key) continue;
    has_key = std::ranges::any_of(group, [&](const Field& each) {
      return each.occurrence == field.occurrence && each.origin->column == &column &&
             !each.is_protected();
    });
    if (!has_key) break;
  }
  return has_key;
}

}  // namespace

bool is_query(Tokens tokens) {
  if (at(tokens, 0).is_any({"select", "with", "values", "table"})) return true;
  if (!at(tokens, 0).is('(') || !is_query(inside(tokens, 0))) return false;
  const Token& next = at(tokens, tokens[0].extent);
  return tokens[0].extent == tokens.size() || is_set_operator(next) ||
         next.is_any({"order", "limit", "offset", "fetch"});
}

Fields Reader::query(Tokens tokens, Scope* outer) {
  constexpr size_t kMostWork = 2'000'000;
  work_ += tokens.size();
  if (work_ > kMostWork) throw Refusal("The SQL is too deeply nested to check; simplify it.");
  ++depth_;
  const size_t named_outside = named_.size();
  if (at(tokens, 0).is("with")) tokens = with_clause(tokens, outer);
  const size_t tail = find_outside(tokens, 0, [&](size_t i) {
    return !at(tokens, i - 1).is('.') && !at(tokens, i - 1).is("as") &&
           (tokens[i].is_any({"order", "limit"}) ||
            (is_postgres_ && tokens[i].is_any({"offset", "fetch"})));
  });
  Fields fields = compound(tokens.first(tail), tokens.subspan(tail), outer);
  named_.resize(named_outside);
  --depth_;
  return fields;
}

Tokens Reader::with_clause(Tokens tokens, Scope* outer) {
  const bool is_recursive = at(tokens, 1).is("recursive");
  size_t next = is_recursive ? 1 : 0;
  do {
    const size_t name = next + 1;
    const Tokens columns = at(tokens, name + 1).is('(') ? inside(tokens, name + 1) : Tokens();
    const size_t as = find_outside(tokens, name, [&](size_t i) { return tokens[i].is("as"); });
    const size_t body = find_outside(tokens, as, [&](size_t i) { return tokens[i].is('('); });
    if (body == tokens.size()) return {};
    const bool sees_itself = is_recursive || !is_postgres_;
    Named& named = named_.emplace_back(Named{sees_itself ? tokens[name].name : ""});
    // Each round can carry a protected value one column further.
    for (ptrdiff_t known = -1;;) {
      named.fields = query(inside(tokens, body), outer);
      rename(named.fields, columns);
      const ptrdiff_t found = std::ranges::count_if(named.fields, &Field::is_protected) +
                              std::ranges::count_if(named.fields, &Field::is_computed);
      if (!named.is_used || std::exchange(known, found) == found) break;
    }
    named.name = tokens[name].name;
    next = find_outside(tokens, body + tokens[body].extent, [&](size_t i) {
      const bool names_another =
          tokens[i].is(',') && (at(tokens, i + 2).is("as") || at(tokens, i + 2).is('('));
      return names_another || is_query(tokens.subspan(i));
    });
  } while (at(tokens, next).is(','));
  return tokens.subspan(next);
}

Fields Reader::compound(Tokens tokens, Tokens tail, Scope* outer) {
  const auto end_of_arm = [&](size_t start) {
    return find_outside(tokens, start, [&](size_t i) { return is_set_operator(tokens[i]); });
  };
  size_t end = end_of_arm(0);
  if (end == tokens.size()) return select(tokens, tail, outer);
  Scope scope{outer};
  scope.results = select(tokens.first(end), {}, outer);
  while (end < tokens.size()) {
    const bool only_appends = tokens[end].is("union") && at(tokens, end + 1).is("all");
    const bool compares = !tokens[end].is("union");
    const size_t start = end + (at(tokens, end + 1).is_any({"all", "distinct"}) ? 2 : 1);
    end = end_of_arm(start);
    const Fields arm = select(tokens.subspan(start, end - start), {}, outer);
    for (const Fields* side : {&std::as_const(scope.results), &arm}) {
      if (!only_appends) require_keys(*side, scope);
      if (!compares || !view_) continue;
      for (const Field& field : *side) check(field, Use::kFilter);
    }
    scope.results.resize(std::max(scope.results.size(), arm.size()));
    for (size_t i = 0; i < arm.size(); ++i) absorb(scope.results[i], arm[i]);
  }
  order_and_limit(tail, scope);
  return std::move(scope.results);
}

Fields Reader::select(Tokens tokens, Tokens tail, Scope* outer) {
  Scope scope{outer};
  Fields group;
  const Tokens group_by = clause(tokens, "group");
  if (at(tokens, 0).is('(')) {
    scope.results = query(inside(tokens, 0), outer);
  } else if (at(tokens, 0).is("table")) {
    from_clause(tokens.subspan(1), scope);
    scope.results = all_fields(scope);
  } else if (at(tokens, 0).is("values")) {
    check(expression(tokens.subspan(1), scope), Use::kFilter);
    if (at(tokens, 1).is('(')) scope.results.resize(split_at_commas(inside(tokens, 1)).size());
  } else if (at(tokens, 0).is("select")) {
    from_clause(clause(tokens, "from"), scope);
    const bool is_distinct = at(tokens, 1).is("distinct");
    const bool has_on = is_distinct && at(tokens, 2).is("on") && at(tokens, 3).is('(');
    const size_t first = has_on                                   ? 3 + tokens[3].extent
                         : is_distinct || at(tokens, 1).is("all") ? 2
                                                                  : 1;
    const size_t end =
        find_outside(tokens, first, [&](size_t i) { return starts_clause(tokens, i); });
    scope.is_past_grouping = true;
    for (const Tokens item : split_at_commas(tokens.subspan(first, end - first))) {
      result_item(item, scope);
    }
    scope.is_past_grouping = false;
    condition(clause(tokens, "where"), scope);
    if (!group_by.empty()) group = terms(group_by.subspan(1), scope, Use::kGroup);
    require_keys(group, scope);
    scope.is_past_grouping = true;
    condition(clause(tokens, "having"), scope);
    condition(clause(tokens, "window"), scope);
    if (has_on) {
      require_keys(terms(inside(tokens, 3), scope, Use::kGroup), scope);
    } else if (is_distinct) {
      require_keys(scope.results, scope);
    }
  } else if (view_) {
    throw Refusal("its definition cannot be followed");
  }
  order_and_limit(tail, scope);
  if (is_postgres_ && !view_ && !group_by.empty()) widen_group(group_by[0], group, scope);
  return std::move(scope.results);
}

void Reader::result_item(Tokens item, Scope& scope) {
  if (item.back().is('*')) {
    for (Source& source : scope.sources) {
      if (item.size() > 1 && source.alias != at(item, item.size() - 3).name) continue;
      for (Field& field : source.fields) {
        field.is_grouped = true;
        if (item.size() > 1 || !field.is_merged) scope.results.push_back(field);
      }
    }
    if (name_length(item, 0) == item.size() || item.size() == 1) return;
  }
  const size_t alias = alias_length(item);
  const Tokens value = item.first(item.size() - alias);
  Field field = expression(value, scope);
  if (field.is_computed && !view_) check(field, Use::kCompute);
  if (alias > 0) {
    field.name = item.back().name;
  } else if (view_ && depth_ > 1 && field.name.empty() && field.is_protected()) {
    throw Refusal("its columns cannot be traced to their tables");
  }
  scope.results.push_back(std::move(field));
}

// Of GROUP BY or ORDER BY, where a term may be a result's name or position.
Fields Reader::terms(Tokens list, Scope& scope, Use use) {
  Fields fields;
  for (Tokens term : split_at_commas(list)) {
    while (term.size() > 1 && !term[term.size() - 2].is('.') &&
           term.back().is_any({"asc", "desc", "nulls", "first", "last"})) {
      term = term.first(term.size() - 1);
    }
    const Field* result = nullptr;
    const bool is_lone = term.size() == 1 || at(term, 1).is("collate");
    for (size_t i = 0; is_lone && i < scope.results.size(); ++i) {
      const bool by_name =
          use == Use::kSort && term[0].is_name() && term[0].name == scope.results[i].name;
      if (by_name || term[0].text == std::to_string(i + 1)) result = &scope.results[i];
    }
    fields.push_back(result != nullptr ? *result : expression(term, scope));
  }
  return fields;
}

void Reader::order_and_limit(Tokens tail, Scope& scope) {
  const size_t limit = find_outside(tail, 0, [&](size_t i) {
    return tail[i].is("limit") || (is_postgres_ && tail[i].is_any({"offset", "fetch"}));
  });
  if (limit > 2) {
    for (const Field& field : terms(tail.subspan(2, limit - 2), scope, Use::kSort)) {
      check(field, Use::kSort);
    }
  }
  if (limit < tail.size() && order_is_telling) {
    throw Refusal("it picks rows by the order of a protected column");
  }
  condition(tail.subspan(limit), scope);
}

// Masks that look alike would fall into one group, unless their rows' keys keep them apart.
void Reader::require_keys(const Fields& group, const Scope& scope) {
  if (std::ranges::none_of(group, &Field::is_protected)) return;
  Fields known = group;
  for (const auto& [left, right] : scope.joined) {
    for (const Field& field : group) {
      if (is_same(field, left)) known.push_back(right);
      if (is_same(field, right)) known.push_back(left);
    }
  }
  for (const Field& field : group) {
    if (view_ || !has_key_of(field, known)) check(field, Use::kGroup);
  }
}

void Reader::widen_group(const Token& by, const Fields& group, const Scope& scope) {
  std::string columns;
  for (const Source& source : scope.sources) {
    if (source.table == nullptr || !source.table->has_protected_column()) continue;
    for (const Field& field : source.fields) {
      if (!field.is_grouped || !has_key_of(field, group)) continue;
      columns +=
          fmt::format(" {}.{},", sqlite::quote_name(source.alias), sqlite::quote_name(field.name));
    }
  }
  const bool is_done = std::ranges::any_of(
      wider_groups, [&](const Edit& edit) { return edit.part.data() == by.end(); });
  if (!columns.empty() && !is_done)
    wider_groups.push_back({by.text.substr(by.text.size()), std::move(columns)});
}

}  // namespace usage_detail

Usage check_usage(Tokens query, Exposer& exposer) {
  const bool matters = std::ranges::any_of(exposer.touched(), [](const Exposure& table) {
    return table.has_protected_column() ||
           std::ranges::any_of(table.columns, &ExposedColumn::is_revealed);
  });
  if (!matters) return {};
  usage_detail::Reader reader(exposer, std::nullopt);
  const usage_detail::Fields fields = reader.query(query, nullptr);
  return {{fields.begin(), fields.end()}, std::move(reader.wider_groups)};
}

ViewLineage trace_view(Tokens query, Exposer& exposer, bool may_read_hidden) {
  usage_detail::Reader reader(exposer, {{may_read_hidden}});
  const usage_detail::Fields fields = reader.query(query, nullptr);
  return {{fields.begin(), fields.end()}, reader.order_is_telling};
}

}  // namespace erp_bridge::sql
