#include "backends/common/json_writer.h"
#include "bridge/access/tokens.h"
#include "bridge/cli/commands.h"

#include <fmt/core.h>

namespace erp_bridge::cli {

int token(const TokenOptions& options) {
  check_user_name(options.user);
  // A JSON string is one in YAML too.
  const auto quoted = [](std::string_view text) { return JsonWriter().string(text).take(); };
  const Secret secret = mint_token();
  fmt::print(
      "The token for {}. It is stored nowhere, and cannot be shown again:\n\n  {}\n\n"
      "Add this to erp-bridge.yaml (under `users:`, if that is there), and restart the server:\n\n"
      "users:\n  {}:\n    token_sha256: \"{}\"\n",
      options.user, secret.reveal(), quoted(options.user), token_hash(secret.reveal()));
  if (!options.role.empty()) fmt::print("    role: {}\n", quoted(options.role));
  return 0;
}

}  // namespace erp_bridge::cli
