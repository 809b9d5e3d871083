#pragma once

// A struct lists its members once, in `fields()`, and gets its JSON Schema, its decoding and its
// encoding from that list:
//
//   struct FindArgs {
//     std::string query;
//     int64_t limit = 20;
//     static void fields(auto&& field) {
//       field("query", &FindArgs::query, "Part of a name.", {.max = 200});
//       field("limit", &FindArgs::limit, "Most rows.", {.min = 1, .defaulted = true});
//     }
//   };
//
// A rule across members goes in `void validate() const`, which throws BadValue.
// An enum takes part through an `enum_names` function beside it. Other types specialise Codec.
// This header is all that a declaration needs; codec.h does the work.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace erp_bridge {

struct Rules {
  // Bounds on a number's value, a text's characters or a list's items.
  std::optional<int64_t> min;
  std::optional<int64_t> max;
  // May be left out of the input; the member's initialiser then stands.
  bool defaulted = false;
};

// `enum_names(E{})` gives the names of E's values, in their order.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires { enum_names(E{}); };

template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> names(Names... each) {
  return {each...};
}

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return enum_names(E{})[static_cast<size_t>(value)];
}

}  // namespace erp_bridge
