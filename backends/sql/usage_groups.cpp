#include <map>

#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql::usage_detail {
namespace {

using sqlite::quote_name;

bool is_same(const Field& a, const Field& b) {
  return a.occurrence != 0 && a.occurrence == b.occurrence && a.base == b.base;
}

// Whether `group` has the whole primary key of the row that `field` belongs to.
bool has_key_of(const Field& field, const Fields& group) {
  if (field.occurrence == 0) return false;
  bool has_key = false;
  for (const Column& column : field.base->table->columns) {
    if (!column.in_primary_key) continue;
    has_key = std::ranges::any_of(group, [&](const Field& each) {
      return each.occurrence == field.occurrence && each.base->column == &column &&
             !each.is_protected();
    });
    if (!has_key) break;
  }
  return has_key;
}

// With the columns that a join makes equal to them.
Fields with_equals(const Fields& group, const Scope& scope) {
  Fields known = group;
  for (const auto& [left, right] : scope.joined) {
    for (const Field& field : group) {
      if (is_same(field, left)) known.push_back(right);
      if (is_same(field, right)) known.push_back(left);
    }
  }
  return known;
}

// What ROLLUP, CUBE or GROUPING SETS holds, if the term is one of those.
std::optional<Tokens> sets_in(Tokens term) {
  const size_t open = term[0].is("grouping") && at(term, 1).is("sets") ? 2
                      : term[0].is_any({"rollup", "cube"})             ? 1
                                                                       : 0;
  if (open == 0 || !at(term, open).is('(')) return std::nullopt;
  return inside(term, open);
}

// PostgreSQL has no equality for some types.
bool can_be_grouped(const Field& field) {
  constexpr auto kWithoutEquality =
      names("json", "jsonpath", "xml", "point", "line", "lseg", "box", "path", "polygon", "circle");
  const std::string_view type = field.origin->column->type;
  return field.is_protected() ||
         std::ranges::count(kWithoutEquality, type.substr(0, type.find('['))) == 0;
}

// A column that has one value in each group, without grouping by it.
std::string only_value(std::string_view name, const Field& field) {
  return fmt::format("(pg_catalog.min({}::text)::{})", name, field.origin->column->type);
}

}  // namespace

// The columns of a list of terms, and of the lists and sets in it.
Fields Reader::grouping(Tokens list, Scope& scope) {
  Fields fields;
  for (const Tokens each : split_at_commas(list)) {
    const Tokens inner = sets_in(each).value_or(unwrapped(each));
    if (inner.size() == each.size()) {
      fields.push_back(term(each, scope, Use::kGroup));
    } else {
      std::ranges::move(grouping(inner, scope), std::back_inserter(fields));
    }
  }
  return fields;
}

// Returns the columns that every group is made by.
Fields Reader::group_by(Tokens list, Scope& scope) {
  const std::vector<Tokens> terms = split_at_commas(list);
  Fields always;
  for (const Tokens each : terms) {
    if (!sets_in(each)) std::ranges::move(grouping(each, scope), std::back_inserter(always));
  }
  require_keys(always, scope);
  for (const Tokens each : terms) {
    Fields group = always;
    for (const Tokens set : split_at_commas(sets_in(each).value_or(Tokens()))) {
      if (!each[0].is("rollup")) group = always;
      // Sets inside sets leave out any of their columns, so none of those counts as a key.
      for (Field& field : grouping(set, scope)) {
        if (sets_in(set) && !field.is_protected()) continue;
        group.push_back(std::move(field));
      }
      add_work(group.size());
      require_keys(group, scope);
    }
  }
  return always;
}

// Masks that look alike would fall into one group, unless their rows' keys keep them apart.
void Reader::require_keys(const Fields& group, const Scope& scope) {
  if (std::ranges::none_of(group, &Field::is_protected)) return;
  const Fields known = with_equals(group, scope);
  for (const Field& field : group) {
    if (view_ || !has_key_of(field, known)) check(field, Use::kGroup);
  }
}

// Of a set operation. A key stands for a value only where both arms take both from one table.
void Reader::combine(Fields& results, const Fields& arm) {
  results.resize(std::max(results.size(), arm.size()));
  std::map<std::pair<int, int>, int> numbers;
  for (size_t i = 0; i < arm.size(); ++i) {
    Field& field = results[i];
    if (field.occurrence == 0 || arm[i].occurrence == 0 || field.origin != arm[i].origin) {
      absorb(field, arm[i]);
      continue;
    }
    int& number = numbers[{field.occurrence, arm[i].occurrence}];
    if (number == 0) number = ++occurrences_;
    field.occurrence = number;
  }
}

// Throws unless each column outside the aggregates has one value in its group.
void Reader::check_picked_rows(Tokens list, const Fields& group, const Scope& scope) {
  const Fields known = with_equals(group, scope);
  const std::vector<Tokens> terms = split_at_commas(list);
  for (const Loose& loose : scope.loose) {
    const auto is_it = [&](const Field& each) {
      return each.slot == loose.field.slot || is_same(each, loose.field) ||
             (each.position != 0 && each.position == loose.position);
    };
    const auto is_its_result = [&](Tokens each) { return text_of(each) == text_of(loose.value); };
    if (std::ranges::none_of(known, is_it) && std::ranges::none_of(terms, is_its_result) &&
        !has_key_of(loose.field, known)) {
      throw picks_by_order();
    }
  }
}

void Reader::widen_group(const Token& before_list, const Fields& group, const Scope& scope) {
  std::string columns;
  std::map<const Token*, std::vector<std::string>> stars;  // spelt out
  std::map<const Token*, Tokens> changed_stars;
  std::set<const Token*> changed_names;
  for (const Loose& loose : scope.loose) {
    const Field& field = loose.field;
    const auto source = std::ranges::find_if(scope.sources, [&](const Source& each) {
      return std::ranges::any_of(each.fields, [&](const Field& own) { return &own == field.slot; });
    });
    if (source == scope.sources.end()) continue;
    const std::string name = quote_name(field.name);
    std::string value = quote_name(source->alias) + "." + name;
    const bool is_star = loose.name.back().is('*');
    if (source->table != nullptr && source->table->has_protected_column() &&
        !source->table->table->is_view && has_key_of(field, group)) {
      if (can_be_grouped(field)) {
        columns += fmt::format(" {},", value);
      } else {
        const bool needs_name = !loose.has_alias && loose.value.size() == loose.name.size();
        value = only_value(value, field) + (needs_name ? " AS " + name : "");
        if (is_star) {
          changed_stars[loose.name.data()] = loose.name;
        } else if (changed_names.insert(loose.name.data()).second) {
          wider_groups.push_back({text_of(loose.name), value});
        }
      }
    }
    if (is_star) stars[loose.name.data()].push_back(std::move(value));
  }
  for (const auto& [start, star] : changed_stars) {
    wider_groups.push_back({text_of(star), " " + join(stars[start]) + " "});
  }
  if (columns.empty()) return;
  wider_groups.push_back({before_list.text.substr(before_list.text.size()), std::move(columns)});
}

}  // namespace erp_bridge::sql::usage_detail
