#include "backends/common/codec.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge {
namespace {

// " from 1 to 200", or as much of it as the rules give.
std::string bounds_in_words(const Rules& rules) {
  if (rules.min && rules.max) return fmt::format(" from {} to {}", *rules.min, *rules.max);
  if (rules.min) return fmt::format(" of at least {}", *rules.min);
  if (rules.max) return fmt::format(" of at most {}", *rules.max);
  return "";
}

bool within(const Decimal& value, const Rules& rules) {
  return (!rules.min || value >= Decimal(*rules.min)) &&
         (!rules.max || value <= Decimal(*rules.max));
}

bool within(size_t count, const Rules& rules) {
  return within(Decimal(static_cast<int64_t>(count)), rules);
}

std::optional<Decimal> as_number(JsonView value) {
  if (value.is_string()) return Decimal::parse(trim(value.string()));
  return value.exact_number();
}

void describe_number(JsonWriter& out, std::string_view type, const Rules& rules) {
  codec_detail::describe_bounds(out.key("type").string(type), rules, "minimum", "maximum");
}

}  // namespace

std::string Place::path() const {
  const std::string outer = parent != nullptr ? parent->path() : "";
  if (key.empty()) return parent != nullptr ? fmt::format("{}[{}]", outer, index) : "";
  return fmt::format("{}{}{}", outer, outer.empty() ? "" : ".", key);
}

BadValue Place::must_be(std::string_view expected, JsonView given) const {
  const std::string where = path();
  const std::string subject = where.empty() ? "the value" : "'" + where + "'";
  if (input == Input::kRecords) return BadValue("{} must be {}", subject, expected).at(where);
  return BadValue("{} must be {}, not {}", subject, expected, excerpt(given.dump())).at(where);
}

template <>
void ScalarCodec<bool>::describe(JsonWriter& out, const Rules& /*rules*/, Direction /*direction*/) {
  out.key("type").string("boolean");
}

template <>
bool ScalarCodec<bool>::read(JsonView value, const Rules& /*rules*/, const Place& place) {
  if (value.is_boolean()) return value.boolean();
  const std::string word = value.is_string() ? ascii_lower(trim(value.string())) : value.dump();
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  throw place.must_be("true or false", value);
}

template <>
void ScalarCodec<bool>::write(JsonWriter& out, const bool& value) {
  out.boolean(value);
}

template <>
void ScalarCodec<int64_t>::describe(JsonWriter& out, const Rules& rules, Direction /*direction*/) {
  describe_number(out, "integer", rules);
}

template <>
int64_t ScalarCodec<int64_t>::read(JsonView value, const Rules& rules, const Place& place) {
  const auto number = as_number(value);
  // As text, "1.000" may mean a thousand.
  const bool ambiguous = trim(value.string_or_empty()).ends_with(".000");
  const auto whole = number && !ambiguous ? number->to_integer() : std::nullopt;
  if (!whole || !within(*number, rules)) {
    throw place.must_be("an integer" + bounds_in_words(rules), value);
  }
  return *whole;
}

template <>
void ScalarCodec<int64_t>::write(JsonWriter& out, const int64_t& value) {
  out.integer(value);
}

template <>
void ScalarCodec<Decimal>::describe(JsonWriter& out, const Rules& rules, Direction /*direction*/) {
  describe_number(out, "number", rules);
}

template <>
Decimal ScalarCodec<Decimal>::read(JsonView value, const Rules& rules, const Place& place) {
  const auto number = as_number(value);
  if (!number && value.is_number()) throw place.must_be("a string when it is this large", value);
  if (!number || !within(*number, rules)) {
    throw place.must_be("a number" + bounds_in_words(rules), value);
  }
  return *number;
}

template <>
void ScalarCodec<Decimal>::write(JsonWriter& out, const Decimal& value) {
  out.raw(value.to_string());
}

template <>
void ScalarCodec<double>::describe(JsonWriter& out, const Rules& rules, Direction /*direction*/) {
  describe_number(out, "number", rules);
}

template <>
double ScalarCodec<double>::read(JsonView value, const Rules& rules, const Place& place) {
  return std::stod(ScalarCodec<Decimal>::read(value, rules, place).to_string());
}

template <>
void ScalarCodec<double>::write(JsonWriter& out, const double& value) {
  out.raw(fmt::format("{}", value));
}

template <>
void ScalarCodec<std::string>::describe(JsonWriter& out, const Rules& rules,
                                        Direction /*direction*/) {
  codec_detail::describe_bounds(out.key("type").string("string"), rules, "minLength", "maxLength");
}

template <>
std::string ScalarCodec<std::string>::read(JsonView value, const Rules& rules, const Place& place) {
  // An integer loses nothing as text; 1.10 would come out as "1.1".
  if (!value.is_string() && !value.is_integer()) throw place.must_be("text", value);
  std::string text = value.is_string() ? std::string(value.string()) : value.dump();
  if (!within(count_characters(text), rules)) {
    throw place.must_be("text" + bounds_in_words(rules) + " characters", value);
  }
  if (place.input == Input::kArguments && text.find('\0') != std::string::npos) {
    throw place.must_be("text without NUL characters", value);
  }
  return text;
}

template <>
void ScalarCodec<std::string>::write(JsonWriter& out, const std::string& value) {
  out.string(value);
}

template <>
void ScalarCodec<Date>::describe(JsonWriter& out, const Rules& /*rules*/, Direction /*direction*/) {
  // Some hosts refuse "format": "date"; all of them take a pattern.
  out.key("type").string("string").key("pattern").string("^[0-9]{4}-[0-9]{2}-[0-9]{2}$");
}

template <>
Date ScalarCodec<Date>::read(JsonView value, const Rules& /*rules*/, const Place& place) {
  std::string_view text = trim(value.string_or_empty());
  for (const std::string_view midnight : {"T00:00:00", "T00:00:00Z", "T00:00:00.000Z"}) {
    if (text.ends_with(midnight)) text.remove_suffix(midnight.size());
  }
  const auto date = Date::parse(text);
  if (!date) throw place.must_be("a real date as YYYY-MM-DD", value);
  return *date;
}

template <>
void ScalarCodec<Date>::write(JsonWriter& out, const Date& value) {
  out.string(value.to_string());
}

namespace codec_detail {

void describe_bounds(JsonWriter& out, const Rules& rules, std::string_view min_key,
                     std::string_view max_key) {
  if (rules.min) out.key(min_key).integer(*rules.min);
  if (rules.max) out.key(max_key).integer(*rules.max);
}

void write_names(JsonWriter& out, std::string_view key, Names names) {
  out.key(key).begin_array();
  for (const std::string_view name : names) out.string(name);
  out.end_array();
}

size_t read_choice(JsonView value, Names names, const Place& place) {
  std::string word = ascii_lower(trim(value.string_or_empty()));
  std::ranges::replace_if(word, [](char c) { return c == ' ' || c == '-'; }, '_');
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) throw place.must_be("one of " + join(names), value);
  return static_cast<size_t>(found - names.begin());
}

void check_item_count(JsonView list, const Rules& rules, const Place& place) {
  if (!list.is_array()) throw place.must_be("a list", list);
  if (!within(list.size(), rules)) {
    throw place.must_be("a list" + bounds_in_words(rules) + " items", list);
  }
}

void refuse_unknown_keys(JsonView object, Names known, const Place& place) {
  for (const auto& [key, value] : object.members()) {
    if (std::ranges::find(known, key) != known.end()) continue;
    const std::string name = excerpt(key);
    throw BadValue("'{}' is unknown.{} {}", place.member(name).path(),
                   did_you_mean(key, {known.begin(), known.end()}),
                   known.empty() ? "There are no arguments" : "Valid names: " + join(known))
        .at(place.member(key).path());
  }
}

BadValue missing(const Place& place, std::string_view description) {
  if (place.input == Input::kRecords || description.empty()) {
    return BadValue("'{}' is missing", place.path()).at(place.path());
  }
  if (description.ends_with('.')) description.remove_suffix(1);
  return BadValue("'{}' is required. {}", place.path(), description).at(place.path());
}

BadValue invalid(const Place& place, const BadValue& fault) {
  const std::string where = place.path();
  if (where.empty()) return fault;
  return BadValue("in '{}', {}", where, fault.what()).at(where + "." + fault.path);
}

bool is_blank(JsonView value) {
  return value.is_null() || (value.is_string() && trim(value.string()).empty());
}

JsonView unwrap(JsonView value, JsonDocument& parsed) {
  if (!value.is_string()) return value;
  parsed = JsonDocument::try_parse(value.string()).value_or(JsonDocument());
  return parsed.root().exists() ? parsed.root() : value;
}

}  // namespace codec_detail
}  // namespace erp_bridge
