#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backends/common/decimal.h"
#include "backends/common/error.h"

namespace erp_bridge {

using Json = nlohmann::json;

// A checked, read-only look into parsed JSON, which spares most files the library's heavy header.
// It is valid while its document lives. A member that is missing reads as null.
class JsonView {
 public:
  JsonView() = default;
  explicit JsonView(const Json& value, std::string_view name = {}) : value_(&value), name_(name) {}

  bool exists() const { return value_ != nullptr; }
  bool is_null() const;
  bool is_boolean() const;
  bool is_integer() const;
  bool is_number() const;
  bool is_string() const;
  bool is_array() const;
  bool is_object() const;

  // `key` must outlive the result, which quotes it in errors.
  JsonView operator[](std::string_view key) const;
  JsonView at(size_t index) const;
  size_t size() const;

  // These throw BadValue, naming the member, when the type is another.
  bool boolean() const;
  int64_t integer() const;
  Decimal decimal() const;  // from a number, or from a string that holds one
  std::string_view string() const;
  std::vector<JsonView> elements() const;
  std::vector<std::pair<std::string_view, JsonView>> members() const;

  // Empty unless this is a string.
  std::string_view string_or_empty() const { return is_string() ? string() : std::string_view(); }

  // Empty unless this is a number, and small enough to be exact to the cent.
  std::optional<Decimal> exact_number() const;

  std::string dump() const;

  // The error for a value that is not the `expected` thing, such as "a date".
  BadValue mismatch(std::string_view expected) const;

 private:
  const Json* value_ = nullptr;
  std::string_view name_;
};

// Bounds that keep a parsed document's memory, and any recursion over it, small.
struct JsonLimits {
  size_t depth = 64;
  size_t values = 100'000;
};

// Owns parsed JSON. Copies share it.
class JsonDocument {
 public:
  JsonDocument() = default;

  // Throws BadValue for text that is not JSON or is past the limits; never quotes the text.
  static JsonDocument parse(std::string_view text, JsonLimits limits = {});
  static std::optional<JsonDocument> try_parse(std::string_view text, JsonLimits limits = {});
  static JsonDocument of_string(std::string_view text);

  // One member of the root as a document of its own.
  JsonDocument member(std::string_view key) const;

  JsonView root() const { return value_ ? JsonView(*value_) : JsonView(); }

 private:
  explicit JsonDocument(std::shared_ptr<const Json> value) : value_(std::move(value)) {}

  std::shared_ptr<const Json> value_;
};

// For text that cannot be parsed whole: the top-level member `key` as JSON, if it is a string or
// an integer and stands before the fault.
std::optional<std::string> salvage_member(std::string_view text, std::string_view key);

}  // namespace erp_bridge
