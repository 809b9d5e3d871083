#pragma once

#include <optional>
#include <string>

#include "backends/common/codec.h"

namespace erp_bridge {

template <class Preview>
struct Unconfirmed {
  Preview preview;
  std::string confirmation;
  std::string next_step;

  static void fields(auto&& field) {
    field("preview", &Unconfirmed::preview, "What would be done. Nothing has changed yet.");
    field("confirmation", &Unconfirmed::confirmation, "For the second call.");
    field("next_step", &Unconfirmed::next_step, "");
  }
};

// What a write tool returns: first a preview, then the record itself.
template <class Preview, class Saved>
struct WriteResult {
  std::optional<Unconfirmed<Preview>> unconfirmed;
  std::optional<Saved> saved;

  static void fields(auto&& /*field*/) {}
};

// One object with the keys of both and none required, since not all hosts accept oneOf.
template <class Preview, class Saved>
struct Codec<WriteResult<Preview, Saved>> {
  static void describe(JsonWriter& out, const Rules& /*rules*/, Direction direction) {
    const auto add = [&]<class M, class Owner>(std::string_view name, M Owner::* /*member*/,
                                               std::string_view description,
                                               const Rules& rules = {}) {
      Codec<M>::describe(out.key(name).begin_object(), rules, direction);
      if (!description.empty()) out.key("description").string(description);
      out.end_object();
    };
    out.key("type").string("object").key("properties").begin_object();
    Unconfirmed<Preview>::fields(add);
    Saved::fields(add);
    out.end_object();
  }

  static void write(JsonWriter& out, const WriteResult<Preview, Saved>& result) {
    out.raw(result.saved ? encode(result.saved) : encode(result.unconfirmed));
  }
};

}  // namespace erp_bridge
