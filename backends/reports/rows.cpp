#include "backends/reports/rows.h"

#include "backends/common/text.h"

namespace erp_bridge {
namespace reports {
namespace {

Error not_a(std::string_view type, std::string_view column) {
  return Error("The report's {} is not {}; correct its expression in report_mapping.", column,
               type);
}

}  // namespace

Row::Row(const sql::Result& result, size_t index)
    : result_(result), cells_(JsonDocument::parse(result.row(index))) {}

JsonView Row::cell(std::string_view column) const {
  const auto found = std::ranges::find(result_.columns, column, &sql::ResultColumn::name);
  if (found == result_.columns.end()) throw std::logic_error("a report lacks a column");
  return cells_.root().at(static_cast<size_t>(found - result_.columns.begin()));
}

std::optional<std::string> Row::text(std::string_view column) const {
  const JsonView value = cell(column);
  if (value.is_null()) return std::nullopt;
  return value.is_string() ? std::string(value.string()) : value.dump();
}

std::optional<Key> Row::key(std::string_view column) const {
  auto value = text(column);
  return value ? std::optional(Key{std::move(*value), cell(column).is_integer()}) : std::nullopt;
}

std::optional<Decimal> Row::number(std::string_view column) const {
  const auto value = text(column);
  if (!value) return std::nullopt;
  const auto number = Decimal::parse(*value);
  if (!number) throw not_a("a number", column);
  return number;
}

std::optional<Date> Row::date(std::string_view column) const {
  const auto value = text(column);
  if (!value) return std::nullopt;
  const auto day = Date::parse(value->substr(0, std::string_view("YYYY-MM-DD").size()));
  if (!day) throw not_a("a date that starts with YYYY-MM-DD", column);
  return day;
}

int64_t Row::count(std::string_view column) const {
  return number(column).value_or(Decimal()).to_integer().value();
}

}  // namespace reports

void Codec<reports::Key>::describe(JsonWriter& out, const Rules& /*rules*/,
                                   Direction /*direction*/) {
  out.raw(reports::Key::kSchema);
}

reports::Key Codec<reports::Key>::read(JsonView value, const Rules& /*rules*/, const Place& place) {
  if (!value.is_integer() && !value.is_string()) throw place.must_be("an id", value);
  const std::string text = value.is_string() ? std::string(trim(value.string())) : value.dump();
  const auto whole = Decimal::parse(text).value_or(Decimal()).to_integer();
  return {text, whole && std::to_string(*whole) == text};
}

void Codec<reports::Key>::write(JsonWriter& out, const reports::Key& key) {
  key.is_integer ? out.raw(key.text) : out.string(key.text);
}

}  // namespace erp_bridge
