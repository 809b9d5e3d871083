#pragma once

#include <string>

namespace erp_bridge {

// Who is making a call. The transport establishes it; nothing in a request can change it.
struct Caller {
  std::string name;
};

// The person who started the program.
inline Caller local_caller() { return {"local-stdio"}; }

}  // namespace erp_bridge
