#pragma once

#include <string>

#include "bridge/access/role.h"
#include "bridge/access/scopes.h"

namespace erp_bridge {

// Who is making a call. The transport establishes it; nothing in a request can change it.
struct Caller {
  std::string name;
  Scopes scopes = Scopes::all();
  const Role* role = nullptr;        // one of the pipeline's; without one, only the scopes restrict
  bool signs_in_for_scopes = false;  // an OAuth client, which can ask its user for more of them
};

inline constexpr std::string_view kLocalUser = "local-stdio";
inline constexpr std::string_view kAnonymousUser = "anonymous";

// The person who started the program.
inline Caller local_caller() { return {std::string(kLocalUser)}; }

}  // namespace erp_bridge
