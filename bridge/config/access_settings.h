#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "backends/common/secret.h"
#include "bridge/access/role.h"
#include "bridge/access/user_entry.h"

namespace erp_bridge {

struct AccessSettings {
  Secret mcp_api_tokens;
  std::string oauth_issuer;
  std::string oauth_audience;
  std::string oauth_user_claim = "sub";
  std::string oauth_role_claim;
  std::filesystem::path oauth_ca_file;
  int64_t audit_rotate_bytes = 256 << 20;
  std::map<std::string, RoleGrants> roles;
  std::map<std::string, UserEntry> users;

  static void fields(auto&& field) {
    using S = AccessSettings;
    field("mcp_api_tokens", &S::mcp_api_tokens,
          "Bearer tokens for HTTP, as user:token,user:token. Each may read and keep tasks.");
    field("oauth_issuer", &S::oauth_issuer,
          "Accept this OAuth or OpenID provider's access tokens. Exactly their iss claim.");
    field("oauth_audience", &S::oauth_audience,
          "The aud claim of tokens for this server. Default: PUBLIC_URL.");
    field("oauth_user_claim", &S::oauth_user_claim, "The claim that names the user.");
    field("oauth_role_claim", &S::oauth_role_claim,
          "The claim that names the user's role, such as groups or realm_access.roles.");
    field("oauth_ca_file", &S::oauth_ca_file,
          "Certificates (PEM) to trust for the provider, instead of the system's.");
    field("audit_rotate_bytes", &S::audit_rotate_bytes,
          "A new audit log is begun at this size, and the old one kept beside it; 0 is never.",
          {.min = 0});
    field("roles", &S::roles, "By name: the tools, tables and unmasked classes that each grants.");
    field("users", &S::users, "By name: each one's role and token_sha256.");
  }
};

}  // namespace erp_bridge
