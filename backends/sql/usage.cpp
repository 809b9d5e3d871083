#include "backends/sql/usage.h"

#include "backends/common/text.h"
#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql {
namespace usage_detail {
namespace {

bool is_set_operator(const Token& token) { return token.is_any({"union", "intersect", "except"}); }

bool starts_clause(Tokens tokens, size_t i) {
  const Token& token = tokens[i];
  if (token.is("from")) {
    return !at(tokens, i - 1).is("distinct") || !at(tokens, i - 2).is_any({"is", "not"});
  }
  if (token.is("group")) return at(tokens, i + 1).is("by");
  if (token.is("window")) return at(tokens, i + 2).is("as") && at(tokens, i + 3).is('(');
  return token.is_any({"where", "having"});
}

Tokens clause(Tokens tokens, std::string_view keyword) {
  const size_t start = find_outside(
      tokens, 0, [&](size_t i) { return tokens[i].is(keyword) && starts_clause(tokens, i); });
  if (start == tokens.size()) return {};
  const size_t end = find_outside(tokens, start + 1, [&](size_t i) {
    return starts_clause(tokens, i) && !tokens[i].is("from");  // of ROWS FROM
  });
  return tokens.subspan(start + 1, end - start - 1);
}

// How many of the item's last tokens give it a name.
size_t alias_length(Tokens item) {
  if (item.size() < 2 || !can_be_name(item.back())) return 0;
  const Token& before = item[item.size() - 2];
  if (before.is("as")) return 2;
  const size_t named_operator = find_outside(item, 0, [&](size_t i) {
    return item[i].is("operator") && at(item, i + 1).extent + i + 2 == item.size();
  });
  const bool awaits_operand =
      (named_operator < item.size() && before.is(')')) ||
      (before.kind == Token::Kind::kSymbol && !before.is(')') && !before.is(']')) ||
      before.is_any({"and", "or", "not", "is", "in", "like", "ilike", "glob", "regexp", "match",
                     "escape", "collate", "from", "to", "zone", "over"});
  return awaits_operand || item.back().is_any({"end", "null", "isnull", "notnull"}) ? 0 : 1;
}

}  // namespace

Refusal untraceable() { return Refusal("its columns cannot be traced to their tables"); }
Refusal picks_by_order() { return Refusal("it picks rows by the order of a protected column"); }

Tokens unwrapped(Tokens tokens) {
  while (at(tokens, 0).is('(') && tokens[0].extent == tokens.size() && !is_query(tokens)) {
    tokens = inside(tokens, 0);
  }
  return tokens;
}

bool is_query(Tokens tokens) {
  if (at(tokens, 0).is_any({"select", "with", "values", "table"})) return true;
  if (!at(tokens, 0).is('(') || !is_query(inside(tokens, 0))) return false;
  const Token& next = at(tokens, tokens[0].extent);
  return tokens[0].extent == tokens.size() || is_set_operator(next) ||
         next.is_any({"order", "limit", "offset", "fetch"});
}

void Reader::add_work(size_t amount) {
  constexpr size_t kMostWork = 2'000'000;
  work_ += amount;
  if (work_ > kMostWork) throw Refusal("The SQL is too deeply nested to check; simplify it.");
}

bool Reader::has_lost_track() const {
  return !protected_names_.empty() && std::ranges::any_of(unresolved_, [&](const auto& each) {
    return each.is_qualified || protected_names_.contains(each.name);
  });
}

Fields Reader::query(Tokens tokens, Scope* outer) {
  add_work(tokens.size());
  ++depth_;
  const size_t named_outside = named_.size();
  if (at(tokens, 0).is("with")) tokens = with_clause(tokens, outer);
  const size_t tail = find_outside(tokens, 0, [&](size_t i) {
    return tokens[i].is_any({"order", "limit"}) ||
           (is_postgres_ && tokens[i].is_any({"offset", "fetch"}));
  });
  Fields fields = compound(tokens.first(tail), tokens.subspan(tail), outer);
  for (Field& field : fields) {
    field.slot = nullptr;
    field.position = 0;
  }
  named_.resize(named_outside);
  --depth_;
  return fields;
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
    combine(scope.results, arm);
    if (!only_appends) require_keys(scope.results, scope);
    for (size_t i = 0; compares && view_ && i < scope.results.size(); ++i) {
      check(scope.results[i], Use::kFilter);
    }
    scope.sources.push_back({.fields = arm});  // SQLite's ORDER BY can use any arm's names
  }
  order_and_limit(tail, scope);
  return std::move(scope.results);
}

Fields Reader::select(Tokens tokens, Tokens tail, Scope* outer) {
  Scope scope{outer};
  Fields group;
  bool picks_first_rows = false;
  const Tokens by = clause(tokens, "group");
  const size_t lead = at(by, 1).is_any({"distinct", "all"}) ? 2 : 1;
  const Tokens group_list = by.subspan(std::min(lead, by.size()));
  bool source_is_telling = false;
  if (at(tokens, 0).is('(')) {
    scope.results = query(inside(tokens, 0), outer);
  } else if (at(tokens, 0).is("table")) {
    from_clause(tokens.subspan(1), scope);
    for (const Field* field : scope.star) scope.results.push_back(*field);
  } else if (at(tokens, 0).is("values")) {
    check(expression(tokens.subspan(1), scope), Use::kFilter);
    if (at(tokens, 1).is('(')) scope.results.resize(split_at_commas(inside(tokens, 1)).size());
  } else if (at(tokens, 0).is("select")) {
    const bool was_telling = std::exchange(order_is_telling, false);
    from_clause(clause(tokens, "from"), scope);
    source_is_telling = order_is_telling;
    order_is_telling |= was_telling;
    const bool is_distinct = at(tokens, 1).is("distinct");
    const bool has_on = is_distinct && at(tokens, 2).is("on") && at(tokens, 3).is('(');
    const size_t first = has_on                                   ? 3 + tokens[3].extent
                         : is_distinct || at(tokens, 1).is("all") ? 2
                                                                  : 1;
    const size_t end =
        find_outside(tokens, first, [&](size_t i) { return starts_clause(tokens, i); });
    scope.is_past_grouping = true;
    scope.results = result_list(tokens.subspan(first, end - first), scope);
    scope.is_past_grouping = false;
    for (const Tokens each : scope.deferred) condition(each, scope);
    condition(clause(tokens, "where"), scope);
    group = group_by(group_list, scope);
    scope.is_past_grouping = true;
    condition(clause(tokens, "having"), scope);
    condition(clause(tokens, "window"), scope);
    if (has_on) {
      Fields distinct;
      for (const Tokens each : split_at_commas(inside(tokens, 3))) {
        distinct.push_back(term(each, scope, Use::kSort));
      }
      require_keys(distinct, scope);
      picks_first_rows = true;
    } else if (is_distinct) {
      require_keys(scope.results, scope);
    }
  } else if (view_) {
    throw Refusal("its definition cannot be followed");
  }
  order_and_limit(tail, scope);
  if ((picks_first_rows && order_is_telling) || (scope.follows_row_order && source_is_telling)) {
    throw picks_by_order();
  }
  // SQLite fills a column that is not grouped from the row with the min or max, or else the first.
  const bool groups = scope.has_aggregate || !by.empty();
  if (view_ && !is_postgres_ && (scope.has_protected_extreme || (groups && source_is_telling))) {
    check_picked_rows(group_list, group, scope);
  }
  if (is_postgres_ && !view_ && !by.empty()) widen_group(by[lead - 1], group, scope);
  return std::move(scope.results);
}

// The results do not see each other's names.
Fields Reader::result_list(Tokens list, Scope& scope) {
  Fields results;
  const auto add = [&](Field field) {
    if (view_ && field.is_protected()) protected_names_.insert(field.name);
    field.position = results.size() + 1;
    field.is_merged = false;
    results.push_back(std::move(field));
  };
  for (const Tokens item : split_at_commas(list)) {
    if (item.back().is('*') && (item.size() == 1 || name_length(item, 0) == item.size())) {
      std::vector<Field*> fields = item.size() == 1 ? scope.star : std::vector<Field*>();
      for (Source& source : scope.sources) {
        if (item.size() == 1 || source.alias != at(item, item.size() - 3).name) continue;
        for (Field& field : source.fields) fields.push_back(&field);
      }
      add_work(fields.size());
      if (view_ && (scope.star_is_unsure || fields.empty())) unresolved_.push_back({"*", true});
      for (Field* field : fields) {
        field->slot = field;
        if (view_) followed.insert(field->origin);
        add(*field);
        scope.loose.push_back({*field, item, item, results.size()});
      }
      continue;
    }
    const size_t alias = alias_length(item);
    const Tokens value = item.first(item.size() - alias);
    const size_t known_loose = scope.loose.size();
    Field field = expression(value, scope);
    if (field.is_computed && !view_) check(field, Use::kCompute);
    if (alias > 0) {
      field.name = item.back().name;
    } else if (view_ && depth_ > 1 && field.name.empty() && field.is_protected()) {
      throw untraceable();
    }
    add(std::move(field));
    for (Loose& loose : std::span(scope.loose).subspan(known_loose)) {
      loose.value = value;
      loose.position = results.size();
      loose.has_alias = alias > 0;
    }
  }
  return results;
}

}  // namespace usage_detail

Usage check_usage(Tokens query, Exposer& exposer) {
  const bool matters = std::ranges::any_of(exposer.touched(), [](const Exposure& table) {
    return table.has_protected_column() ||
           std::ranges::any_of(table.columns, &ExposedColumn::is_revealed);
  });
  if (!matters) return {};
  usage_detail::Reader reader(exposer, std::nullopt);
  usage_detail::Fields fields = reader.query(query, nullptr);
  // SQLite may call a second email "email:1", so only its position tells which column it is.
  for (std::set<std::string> seen; usage_detail::Field& field : fields) {
    if (!seen.insert(field.name).second) field.name.clear();
  }
  return {{fields.begin(), fields.end()}, std::move(reader.wider_groups)};
}

ViewLineage trace_view(Tokens query, Exposer& exposer, bool may_read_hidden) {
  usage_detail::Reader reader(exposer, {{may_read_hidden}});
  const usage_detail::Fields fields = reader.query(query, nullptr);
  if (reader.has_lost_track()) throw usage_detail::untraceable();
  return {{fields.begin(), fields.end()}, reader.order_is_telling, std::move(reader.followed)};
}

}  // namespace erp_bridge::sql
