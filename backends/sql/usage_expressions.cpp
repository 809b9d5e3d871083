#include "backends/common/error.h"
#include "backends/sql/refusals.h"
#include "backends/sql/usage_reader.h"

namespace erp_bridge::sql::usage_detail {
namespace {

int rank(const Field& field) {
  if (field.origin == nullptr) return 0;
  if (field.origin->is_protected()) return field.origin->is_blocked() ? 3 : 2;
  return field.origin->is_revealed() ? 1 : 0;
}

bool tests_for_null(Tokens tokens, size_t after) {
  const size_t null = after + (at(tokens, after + 1).is("not") ? 2 : 1);
  return at(tokens, after).is_any({"isnull", "notnull"}) ||
         (at(tokens, after).is_any({"is", "not"}) && at(tokens, null).is("null"));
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
  field.occurrence = 0;
}

// A column as it is, or else a field computed from the most protected column that it uses.
Field Reader::expression(Tokens tokens, Scope& scope) {
  if (at(tokens, 0).is('(') && tokens[0].extent == tokens.size() && !is_query(tokens)) {
    return expression(inside(tokens, 0), scope);
  }
  Field result;
  for (size_t i = 0, end = 0; i < tokens.size(); i = end) {
    const Token& token = tokens[i];
    end = i + token.extent;
    Field part;
    if (token.is('(') && is_query(inside(tokens, i))) {
      const Fields fields = query(inside(tokens, i), &scope);
      if (at(tokens, i - 1).is("exists")) continue;
      for (const Field& field : fields) absorb(part, field);
    } else if (token.is('(')) {
      const Tokens arguments = inside(tokens, i);
      part = expression(arguments, scope);
      if (at(tokens, i - 1).is("count") && name_length(arguments, 0) == arguments.size()) continue;
    } else if (token.is_name() || (can_be_name(token) && at(tokens, i + 1).is('.'))) {
      const Tokens name = tokens.subspan(i, name_length(tokens, i));
      end = i + name.size();
      if (names_no_column(tokens, i, end)) continue;
      if (!is_postgres_ && at(tokens, i - 1).is("in")) {
        for (const Field& field : relation("", name.back().name).fields) absorb(part, field);
      } else {
        const Field* found = reference(name, scope);
        part = found != nullptr ? *found : whole_row(name, scope);
      }
      if (tests_for_null(tokens, end)) continue;
    }
    if (i == 0 && end == tokens.size()) return part;
    absorb(result, part);
  }
  result.is_computed = true;
  return result;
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
        found->is_grouped |= level->is_past_grouping;
        return &*found;
      }
      if (!is_postgres_ && source.table != nullptr &&
          (name == "rowid" || name == "_rowid_" || name == "oid") &&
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

// PostgreSQL reads `c`, `c.*` and `c.some_function` as all of a row.
Field Reader::whole_row(Tokens tokens, Scope& scope) const {
  Field row;
  const std::string& alias = tokens[tokens.size() > 1 ? tokens.size() - 3 : 0].name;
  const bool may_be_misspelt = tokens.size() > 1 && !tokens.back().is('*') && !view_;
  if (!is_postgres_ || may_be_misspelt) return row;
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    for (const Source& source : level->sources) {
      if (source.alias != alias) continue;
      for (const Field& field : source.fields) absorb(row, field);
    }
  }
  row.is_computed = true;
  return row;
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
