#include "backends/common/text.h"
#include "backends/sql/refusals.h"
#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql::usage_detail {
namespace {

int rank(const Field& field) {
  if (field.origin == nullptr) return 0;
  if (field.origin->is_protected()) return field.origin->is_blocked() ? 3 : 2;
  return field.origin->is_revealed() ? 1 : 0;
}

// Whether the tokens from `start` to `after` are all that a test for NULL looks at.
bool tests_for_null(Tokens tokens, size_t start, size_t after) {
  const Token& before = at(tokens, start - 1);
  if (start > 0 && before.kind == Token::Kind::kSymbol && !before.is(',')) return false;
  const size_t null = after + (at(tokens, after + 1).is("not") ? 2 : 1);
  return at(tokens, after).is_any({"isnull", "notnull"}) ||
         (at(tokens, after).is_any({"is", "not"}) && at(tokens, null).is("null"));
}

bool is_one_name(Tokens tokens) {
  tokens = unwrapped(tokens);
  return name_length(tokens, 0) == tokens.size();
}

// Whether parentheses after this token only group what they hold.
bool opens_operand(const Token& before) {
  return !before.is_name() || before.is_any({"and", "or", "not", "when", "then", "else", "where"});
}

bool lists_rows(const Token& function) {
  return function.is_name() &&
         (function.name.ends_with("_agg") || function.name.starts_with("json_group_") ||
          function.name == "group_concat");
}

bool is_row_id(std::string_view name) {
  return name == "rowid" || name == "_rowid_" || name == "oid";
}

// SQLite renames the columns of a subquery that have no name, or the same one: column1, total:1.
bool may_be_made_up(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return stem.size() < name.size() && (stem == "column" || stem.ends_with(':'));
}

// A function, a type or a collation.
bool names_no_column(Tokens tokens, size_t start, size_t end) {
  return at(tokens, end).is('(') || at(tokens, start - 1).is_any({"as", "collate"}) ||
         (at(tokens, start - 1).is(':') && at(tokens, start - 2).is(':'));
}

}  // namespace

void absorb(Field& field, const Field& other) {
  const bool differ = field.is_protected() && other.is_protected() &&
                      field.origin->mask_style() != other.origin->mask_style();
  field.is_computed = differ || (field.is_computed && field.is_protected()) ||
                      (other.is_computed && other.is_protected());
  if (rank(other) > rank(field)) field.origin = other.origin;
  field.base = nullptr;
  field.occurrence = 0;
}

// A column as it is, or else a field computed from the most protected column that it uses.
Field Reader::expression(Tokens tokens, Scope& scope) {
  tokens = unwrapped(tokens);
  Field result;
  for (size_t i = 0, end = 0; i < tokens.size(); i = end) {
    const Token& token = tokens[i];
    end = i + token.extent;
    Field part;
    if (token.is('(') && is_query(inside(tokens, i))) {
      part = subquery(tokens, i, scope);
    } else if (token.is('(')) {
      part = call(tokens, i, scope);
      const Token& before = at(tokens, i - 1);
      const bool is_tested = opens_operand(before) && tests_for_null(tokens, i, end);
      if ((before.is("count") || is_tested) && is_one_name(inside(tokens, i))) continue;
    } else if (token.is_name() || (can_be_name(token) && at(tokens, i + 1).is('.'))) {
      const Tokens name = tokens.subspan(i, name_length(tokens, i));
      end = i + name.size();
      scope.follows_row_order |= token.is_any(
          {"row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value", "rows"});
      if (names_no_column(tokens, i, end)) continue;
      if (!is_postgres_ && at(tokens, i - 1).is("in")) {
        const Source table = relation(at(name, name.size() - 3).name, name.back().name);
        for (const Field& field : table.fields) absorb(part, field);
      } else {
        part = named_value(name, scope);
      }
      if (tests_for_null(tokens, i, end)) continue;
    }
    if (i == 0 && end == tokens.size()) return part;
    absorb(result, part);
  }
  result.is_computed = true;
  return result;
}

Field Reader::subquery(Tokens tokens, size_t open, Scope& scope) {
  const Token& before = at(tokens, open - 1);
  const bool was_telling = std::exchange(order_is_telling, false);
  const Fields fields = query(inside(tokens, open), &scope);
  // SQLite takes the first row for the value.
  const bool takes_order = is_postgres_ ? before.is("array") : !before.is_any({"exists", "in"});
  if (std::exchange(order_is_telling, was_telling) && takes_order) {
    throw picks_by_order();
  }
  Field value;
  if (before.is("exists")) return value;
  for (const Field& field : fields) absorb(value, field);
  return value;
}

// What the parentheses hold, which may be a function's arguments.
Field Reader::call(Tokens tokens, size_t open, Scope& scope) {
  const Token& function = at(tokens, open - 1);
  const Tokens arguments = inside(tokens, open);
  size_t after = open + tokens[open].extent;
  if (at(tokens, after).is("filter")) after += 1 + at(tokens, after + 1).extent;
  const bool seeks_extreme =
      (function.name == "min" || function.name == "max") && split_at_commas(arguments).size() == 1;
  const bool aggregates =
      !at(tokens, after).is("over") &&
      (seeks_extreme || lists_rows(function) ||
       function.is_any({"count", "sum", "total", "avg", "bool_and", "bool_or", "filter"}));
  scope.has_aggregate |= aggregates;
  scope.follows_row_order |= lists_rows(function);
  scope.open_aggregates += aggregates ? 1 : 0;
  Field value = expression(arguments, scope);
  scope.open_aggregates -= aggregates ? 1 : 0;
  scope.has_protected_extreme |= aggregates && seeks_extreme && value.is_protected();
  return value;
}

Field Reader::named_value(Tokens name, Scope& scope) {
  const Field* found = reference(name, scope);
  const bool is_qualified = name.size() > 1;
  const bool is_unsure = !is_postgres_ && may_be_made_up(name.back().name);
  if (found != nullptr && !is_unsure) return *found;
  Field value = found != nullptr ? *found : Field();
  // PostgreSQL reads `c`, `c.*` and `c.some_function` as all of a row.
  const bool may_be_misspelt = is_qualified && !name.back().is('*') && !view_;
  const std::string& alias = name[is_qualified ? name.size() - 3 : 0].name;
  bool is_explained = found != nullptr;
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    for (const Source& source : level->sources) {
      const bool is_named = source.alias == alias;
      const bool is_meant = is_postgres_
                                ? is_named && !may_be_misspelt
                                : is_unsure && !source.table && (is_named || !is_qualified);
      // The columns of a function are not known, but its arguments have been checked.
      is_explained |= is_meant || (is_named && source.fields.empty());
      if (!is_meant) continue;
      for (const Field& field : source.fields) {
        if (view_) followed.insert(field.origin);
        if (found == nullptr || field.is_protected()) absorb(value, field);
      }
      value.is_computed |= found == nullptr || value.is_protected();
    }
  }
  if (view_ && !is_explained) {
    unresolved_.push_back({name.back().name, is_qualified && !is_row_id(name.back().name)});
  }
  return value;
}

Field* Reader::reference(Tokens tokens, Scope& scope) {
  const std::string& name = tokens.back().name;
  const bool is_qualified = tokens.size() > 1;
  if (tokens.back().is('*')) return nullptr;
  for (Scope* level = &scope; level != nullptr; level = level->outer) {
    for (Source& source : level->sources) {
      if (is_qualified && source.alias != tokens[tokens.size() - 3].name) continue;
      const auto found = std::ranges::find(source.fields, name, &Field::name);
      if (found != source.fields.end()) {
        found->slot = &*found;
        if (view_) followed.insert(found->origin);
        if (level->is_past_grouping && level->open_aggregates == 0) {
          level->loose.push_back({*found, tokens});
        }
        return &*found;
      }
      if (!is_postgres_ && source.table != nullptr && is_row_id(name) &&
          (view_ ? source.table->order_is_telling : source.table->has_protected_column())) {
        throw Refusal("the rowid of '{}', which has protected columns, cannot be read; use its key",
                      source.table->table->label);
      }
      const ExposedColumn* left_out = source.table ? source.table->column(name) : nullptr;
      if (left_out != nullptr && left_out->is_blocked()) throw blocked_column(*left_out);
    }
    const auto result = std::ranges::find(level->results, name, &Field::name);
    if (!is_qualified && result != level->results.end()) return &*result;
  }
  return nullptr;
}

void Reader::condition(Tokens tokens, Scope& scope) {
  check(expression(tokens, scope), Use::kFilter);
  constexpr size_t kLength = 7;  // a . x = b . y
  for (size_t i = 0; i + kLength <= tokens.size(); i += tokens[i].extent) {
    const bool equates = (i == 0 || tokens[i - 1].is("and")) && name_length(tokens, i) == 3 &&
                         tokens[i + 3].is('=') && name_length(tokens, i + 4) == 3 &&
                         (i + kLength == tokens.size() || tokens[i + kLength].is("and"));
    const Field* left = equates ? reference(tokens.subspan(i, 3), scope) : nullptr;
    const Field* right = equates ? reference(tokens.subspan(i + 4, 3), scope) : nullptr;
    if (left != nullptr && right != nullptr) scope.joined.emplace_back(*left, *right);
  }
}

void Reader::check(const Field& field, Use use) {
  if (!field.is_protected()) return;
  if (view_) {
    followed.insert(field.origin);
    if (use == Use::kFilter) {
      throw Refusal("it picks rows by {}, which is protected", field.origin->label());
    }
    order_is_telling = true;
    return;
  }
  constexpr auto kVerbs = names("computing with", "filtering or joining on", "sorting by",
                                "grouping or removing duplicates by");
  throw masked_column(*field.origin, kVerbs[static_cast<size_t>(use)]);
}

}  // namespace erp_bridge::sql::usage_detail
