#pragma once

// schema<T>(), decode<T>() and encode() for the types of fields.h.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "backends/common/date.h"
#include "backends/common/decimal.h"
#include "backends/common/fields.h"
#include "backends/common/json_reader.h"
#include "backends/common/json_writer.h"

namespace erp_bridge {

// Arguments and settings are typed by people and models: an unknown key is refused, and errors
// quote the value. Records come from a source: other keys are ignored, and values are not quoted.
enum class Input { kArguments, kRecords };

// Where the value being decoded stands, for error messages.
struct Place {
  Input input = Input::kArguments;
  const Place* parent = nullptr;
  std::string_view key;  // empty for an item of a list
  size_t index = 0;

  Place member(std::string_view name) const { return {input, this, name}; }
  Place item(size_t position) const { return {input, this, {}, position}; }
  std::string path() const;  // lines[0].quantity

  // "'limit' must be `expected`, not 0"
  BadValue must_be(std::string_view expected, JsonView given) const;
};

// A specialisation has the ones it needs of:
//   static void describe(JsonWriter&, const Rules&, Direction);   the members of its schema
//   static T read(JsonView, const Rules&, const Place&);          throws BadValue
//   static void write(JsonWriter&, const T&);
// Reading is lenient where nothing is lost: "5" for 5, or JSON text for a list or an object.
template <class T>
struct Codec;

enum class Direction { kInput, kOutput };

template <class T>
struct ScalarCodec {
  static void describe(JsonWriter& out, const Rules& rules, Direction direction);
  static T read(JsonView value, const Rules& rules, const Place& place);
  static void write(JsonWriter& out, const T& value);
};

template <class T>
concept Scalar = std::same_as<T, bool> || std::same_as<T, int64_t> || std::same_as<T, double> ||
                 std::same_as<T, std::string> || std::same_as<T, Decimal> || std::same_as<T, Date>;

template <Scalar T>
struct Codec<T> : ScalarCodec<T> {};

namespace codec_detail {

using Names = std::span<const std::string_view>;

void describe_bounds(JsonWriter& out, const Rules& rules, std::string_view min_key,
                     std::string_view max_key);
void write_names(JsonWriter& out, std::string_view key, Names names);
size_t read_choice(JsonView value, Names names, const Place& place);
void check_item_count(JsonView list, const Rules& rules, const Place& place);
void refuse_unknown_keys(JsonView object, Names known, const Place& place);
BadValue missing(const Place& place, std::string_view description);
BadValue invalid(const Place& place, const BadValue& fault);

// Null and "" stand for "not given".
bool is_blank(JsonView value);

// The value itself, or what it holds if it is JSON text; `parsed` then owns that.
JsonView unwrap(JsonView value, JsonDocument& parsed);

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

// A codec with these two writes several members of the enclosing object. See page.h.
template <class T>
concept WritesMembers = requires { &Codec<T>::write_members; };

struct IgnoreField {
  void operator()(std::string_view, auto, std::string_view, const Rules& = {}) const {}
};

}  // namespace codec_detail

template <class T>
concept Record = requires { T::fields(codec_detail::IgnoreField{}); };

template <NamedEnum E>
struct Codec<E> {
  static constexpr auto kNames = enum_names(E{});

  static void describe(JsonWriter& out, const Rules& /*rules*/, Direction /*direction*/) {
    codec_detail::write_names(out.key("type").string("string"), "enum", kNames);
  }
  static E read(JsonView value, const Rules& /*rules*/, const Place& place) {
    return static_cast<E>(codec_detail::read_choice(value, kNames, place));
  }
  static void write(JsonWriter& out, E value) { out.string(name_of(value)); }
};

// As a member, an empty optional is left out.
template <class T>
struct Codec<std::optional<T>> {
  static void describe(JsonWriter& out, const Rules& rules, Direction direction) {
    Codec<T>::describe(out, rules, direction);
  }
  static std::optional<T> read(JsonView value, const Rules& rules, const Place& place) {
    return Codec<T>::read(value, rules, place);
  }
  static void write(JsonWriter& out, const std::optional<T>& value) {
    if (value) {
      Codec<T>::write(out, *value);
    } else {
      out.null();
    }
  }
};

template <class T>
struct Codec<std::vector<T>> {
  static void describe(JsonWriter& out, const Rules& rules, Direction direction) {
    out.key("type").string("array");
    codec_detail::describe_bounds(out, rules, "minItems", "maxItems");
    Codec<T>::describe(out.key("items").begin_object(), {}, direction);
    out.end_object();
  }
  static std::vector<T> read(JsonView value, const Rules& rules, const Place& place) {
    JsonDocument parsed;
    const JsonView list = codec_detail::unwrap(value, parsed);
    codec_detail::check_item_count(list, rules, place);
    std::vector<T> items;
    items.reserve(list.size());
    for (size_t i = 0; i < list.size(); ++i) {
      items.push_back(Codec<T>::read(list.at(i), {}, place.item(i)));
    }
    return items;
  }
  static void write(JsonWriter& out, const std::vector<T>& items) {
    out.begin_array();
    for (const T& item : items) Codec<T>::write(out, item);
    out.end_array();
  }
};

// For settings: hosts do not all accept a schema with open keys.
template <class T>
struct Codec<std::map<std::string, T>> {
  static std::map<std::string, T> read(JsonView value, const Rules& /*rules*/, const Place& place) {
    if (!value.is_object()) throw place.must_be("names, each with a colon and its value", value);
    std::map<std::string, T> members;
    for (const auto& [name, member] : value.members()) {
      members.emplace(name, Codec<T>::read(member, {}, place.member(name)));
    }
    return members;
  }
};

template <Record T>
struct Codec<T> {
  static void describe(JsonWriter& out, const Rules& /*rules*/, Direction direction) {
    const T defaults{};
    std::vector<std::string_view> required;
    out.key("type").string("object").key("properties").begin_object();
    T::fields([&]<class M, class Owner>(std::string_view name, M Owner::* member,
                                        std::string_view description, const Rules& rules = {}) {
      const bool has_default = rules.defaulted && direction == Direction::kInput;
      if (!codec_detail::kIsOptional<M> && !has_default) required.push_back(name);
      Codec<M>::describe(out.key(name).begin_object(), rules, direction);
      if (!description.empty()) out.key("description").string(description);
      if constexpr (codec_detail::WritesMembers<M>) {
        Codec<M>::describe_members(out.end_object(), required);
      } else {
        if (has_default) Codec<M>::write(out.key("default"), defaults.*member);
        out.end_object();
      }
    });
    out.end_object();
    if (!required.empty()) codec_detail::write_names(out, "required", required);
    if (direction == Direction::kInput) out.key("additionalProperties").boolean(false);
  }

  static T read(JsonView value, const Rules& /*rules*/, const Place& place) {
    JsonDocument parsed;
    const JsonView object = codec_detail::unwrap(value, parsed);
    if (!object.is_object()) throw place.must_be("an object", value);
    if (place.input == Input::kArguments) codec_detail::refuse_unknown_keys(object, keys(), place);
    T record{};
    T::fields([&]<class M, class Owner>(std::string_view name, M Owner::* member,
                                        std::string_view description, const Rules& rules = {}) {
      const JsonView given = object[name];
      if (!codec_detail::is_blank(given)) {
        record.*member = Codec<M>::read(given, rules, place.member(name));
      } else if (!codec_detail::kIsOptional<M> && !rules.defaulted) {
        throw codec_detail::missing(place.member(name), description);
      }
    });
    if constexpr (requires { record.validate(); }) {
      try {
        record.validate();
      } catch (const BadValue& fault) {
        throw codec_detail::invalid(place, fault);
      }
    }
    return record;
  }

  static void write(JsonWriter& out, const T& record) {
    out.begin_object();
    T::fields([&]<class M, class Owner>(std::string_view name, M Owner::* member,
                                        std::string_view /*description*/, const Rules& = {}) {
      if constexpr (codec_detail::kIsOptional<M>) {
        if (!(record.*member)) return;
      }
      if constexpr (codec_detail::WritesMembers<M>) {
        Codec<M>::write_members(out.key(name), record.*member);
      } else {
        Codec<M>::write(out.key(name), record.*member);
      }
    });
    out.end_object();
  }

 private:
  static codec_detail::Names keys() {
    static const auto all = [] {
      std::vector<std::string_view> found;
      T::fields([&](std::string_view name, auto, std::string_view, const Rules& = {}) {
        found.push_back(name);
      });
      return found;
    }();
    return all;
  }
};

template <class T>
std::string schema(Direction direction) {
  JsonWriter out;
  Codec<T>::describe(out.begin_object(), {}, direction);
  return out.end_object().take();
}

template <class T>
T decode(JsonView value, Input input) {
  return Codec<T>::read(value, {}, Place{input});
}

template <class T>
std::string encode(const T& value) {
  JsonWriter out;
  Codec<T>::write(out, value);
  return out.take();
}

}  // namespace erp_bridge
