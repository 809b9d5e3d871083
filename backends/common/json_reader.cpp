#include "backends/common/json_reader.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "backends/common/json_sax.h"

namespace erp_bridge {
namespace {

// Runs before the parser, so that an oversized document is refused without being built.
void check_limits(std::string_view text, JsonLimits limits) {
  size_t depth = 0;
  size_t values = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string) {
      if (c == '\\') ++i;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '[' || c == '{') {
      ++values;
      if (++depth > limits.depth) throw BadValue("is nested deeper than {} levels", limits.depth);
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
    } else if (c == ',') {
      ++values;
    }
  }
  if (values > limits.values) throw BadValue("holds more than {} values", limits.values);
}

class MemberFinder final : public JsonEvents {
 public:
  explicit MemberFinder(std::string_view key) : key_(key) {}

  std::optional<std::string> found;

 private:
  bool scalar(Kind kind, std::string text) override {
    if (!std::exchange(wanted_, false)) return true;
    if (kind == Kind::kString) found = Json(text).dump();
    if (kind == Kind::kInteger) found = std::move(text);
    return false;
  }
  bool open(Kind /*kind*/) override {
    ++depth_;
    return !wanted_;
  }
  bool close() override { return --depth_ > 0; }
  bool key(std::string& name) override {
    wanted_ = depth_ == 1 && name == key_;
    return true;
  }

  std::string_view key_;
  size_t depth_ = 0;
  bool wanted_ = false;
};

}  // namespace

bool JsonView::is_null() const { return !exists() || value_->is_null(); }
bool JsonView::is_boolean() const { return exists() && value_->is_boolean(); }
bool JsonView::is_integer() const { return exists() && value_->is_number_integer(); }
bool JsonView::is_number() const { return exists() && value_->is_number(); }
bool JsonView::is_string() const { return exists() && value_->is_string(); }
bool JsonView::is_array() const { return exists() && value_->is_array(); }
bool JsonView::is_object() const { return exists() && value_->is_object(); }
size_t JsonView::size() const { return is_array() || is_object() ? value_->size() : 0; }

JsonView JsonView::operator[](std::string_view key) const {
  JsonView member;
  member.name_ = key;
  if (is_object()) {
    const auto& object = value_->get_ref<const Json::object_t&>();
    if (const auto found = object.find(key); found != object.end()) member.value_ = &found->second;
  }
  return member;
}

JsonView JsonView::at(size_t index) const {
  JsonView element;
  element.name_ = name_;
  if (is_array() && index < size()) element.value_ = &(*value_)[index];
  return element;
}

bool JsonView::boolean() const {
  if (!is_boolean()) throw mismatch("true or false");
  return value_->get<bool>();
}

int64_t JsonView::integer() const {
  if (!is_integer() || (value_->is_number_unsigned() && value_->get<uint64_t>() > INT64_MAX)) {
    throw mismatch("an integer");
  }
  return value_->get<int64_t>();
}

std::optional<Decimal> JsonView::exact_number() const {
  if (!is_number()) return std::nullopt;
  if (value_->is_number_unsigned() && value_->get<uint64_t>() > INT64_MAX) return std::nullopt;
  if (is_integer()) return Decimal(value_->get<int64_t>());
  // Above this, two amounts a cent apart can be the same double.
  constexpr double kExactToTheCent = 7e13;
  const auto number = value_->get<double>();
  return std::abs(number) <= kExactToTheCent ? Decimal::from_double(number) : std::nullopt;
}

Decimal JsonView::decimal() const {
  const auto number = is_string() ? Decimal::parse(string()) : exact_number();
  if (!number) throw mismatch("an exact number");
  return *number;
}

std::string_view JsonView::string() const {
  if (!is_string()) throw mismatch("text");
  return value_->get_ref<const std::string&>();
}

std::vector<JsonView> JsonView::elements() const {
  if (!is_array()) throw mismatch("a list");
  std::vector<JsonView> views;
  views.reserve(size());
  for (const Json& element : *value_) views.emplace_back(element, name_);
  return views;
}

std::vector<std::pair<std::string_view, JsonView>> JsonView::members() const {
  if (!is_object()) throw mismatch("an object");
  std::vector<std::pair<std::string_view, JsonView>> views;
  views.reserve(size());
  for (const auto& [key, member] : value_->get_ref<const Json::object_t&>()) {
    views.emplace_back(key, JsonView(member, key));
  }
  return views;
}

std::string JsonView::dump() const {
  return exists() ? value_->dump(-1, ' ', false, Json::error_handler_t::replace) : "null";
}

BadValue JsonView::mismatch(std::string_view expected) const {
  const std::string subject = name_.empty() ? "the value" : fmt::format("'{}'", name_);
  if (!exists()) return BadValue("{} is missing", subject);
  return BadValue("{} is not {}", subject, expected);
}

JsonDocument JsonDocument::parse(std::string_view text, JsonLimits limits) {
  check_limits(text, limits);
  // The parser would take a NUL byte for the end of the text.
  if (text.find('\0') != std::string_view::npos) throw BadValue("holds a NUL byte");
  try {
    return JsonDocument(std::make_shared<const Json>(Json::parse(text)));
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw BadValue("is cut off before the JSON ends");
    throw BadValue("is not valid UTF-8 JSON (at byte {})", error.byte);
  } catch (const Json::out_of_range&) {
    throw BadValue("holds a number that is out of range");
  }
}

std::optional<JsonDocument> JsonDocument::try_parse(std::string_view text, JsonLimits limits) {
  try {
    return parse(text, limits);
  } catch (const BadValue&) {
    return std::nullopt;
  }
}

JsonDocument JsonDocument::of_string(std::string_view text) {
  return JsonDocument(std::make_shared<const Json>(std::string(text)));
}

JsonDocument JsonDocument::member(std::string_view key) const {
  if (!root()[key].exists()) return {};
  return JsonDocument({value_, &value_->at(std::string(key))});
}

std::optional<std::string> salvage_member(std::string_view text, std::string_view key) {
  MemberFinder finder(key);
  finder.read(text);
  return finder.found;
}

}  // namespace erp_bridge
