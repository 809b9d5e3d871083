#pragma once

#include "tests/support/bridge.h"

namespace erp_bridge::test {

inline Variables writable(Variables settings) {
  settings["READONLY"] = "false";
  return settings;
}

// The arguments, with the confirmation of a preview of them.
inline Json confirmed(Bridge& bridge, const std::string& tool, Json arguments) {
  arguments["confirmation"] = bridge.call(tool, arguments).at("confirmation");
  return arguments;
}

inline Json invoice_for(int partner, const char* lines = R"([{"product_id":1,"quantity":2}])") {
  return {{"partner_id", partner}, {"lines", Json::parse(lines)}};
}

}  // namespace erp_bridge::test
