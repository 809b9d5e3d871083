#include "bridge/http/configure.h"

#include "backends/common/text.h"
#include "bridge/access/hosts.h"
#include "bridge/tools/catalog.h"

namespace erp_bridge::http {
namespace {

std::optional<Url> endpoint_url(const Settings& settings) {
  std::optional<Url> url = settings.public_url;
  if (!url) return url;
  url->path.erase(url->path.find_last_not_of('/') + 1);
  if (url->path.empty()) url->path = "/mcp";
  return url;
}

std::optional<OAuthOptions> oauth_options(const Settings& settings) {
  if (settings.oauth_issuer.empty()) return std::nullopt;
  if (!settings.public_url) {
    throw Error(
        "OAUTH_ISSUER needs PUBLIC_URL: the address that clients are given, such as "
        "https://erp.example.com/mcp.");
  }
  return OAuthOptions{
      .issuer = {settings.oauth_issuer, settings.oauth_ca_file},
      .audience = settings.oauth_audience.empty() ? endpoint_url(settings)->shown()
                                                  : settings.oauth_audience,
      .user_claim = settings.oauth_user_claim,
      .role_claim = settings.oauth_role_claim,
  };
}

// Of the tools that a role names, those that its holders will not get.
void warn_of_idle_grants(const Role& role, const std::vector<ToolInfo>& offered,
                         std::vector<std::string>& warnings) {
  std::vector<std::string_view> known;
  known.reserve(offered.size());
  for (const ToolInfo& tool : offered) known.push_back(tool.name);
  for (const std::string& name : role.grants().tools) {
    if (name == kAll) continue;
    const auto tool = std::ranges::find(offered, name, &ToolInfo::name);
    if (tool == offered.end()) {
      warnings.push_back(fmt::format("The role '{}' grants '{}', which is not a tool on offer.{}",
                                     role.name(), excerpt(name), did_you_mean(name, known)));
      continue;
    }
    std::vector<std::string> lacking = tool->tables;
    std::erase_if(lacking, std::bind_front(&Role::grants_table, &role));
    if (lacking.empty()) continue;
    warnings.push_back(fmt::format("The role '{}' gets '{}' only once its `tables` has {}.",
                                   role.name(), name, join(lacking)));
  }
}

std::vector<ToolInfo> tools_on_offer(const Settings& settings) {
  std::vector<ToolInfo> tools;
  for (Family& family : configured_families(settings)) {
    for (Tool& tool : family.tools) tools.push_back(std::move(tool.info));
  }
  return tools;
}

}  // namespace

ServerOptions server_options(const Settings& settings) {
  if (settings.tls_cert_file.empty() != settings.tls_key_file.empty()) {
    throw Error("TLS needs both TLS_CERT_FILE and TLS_KEY_FILE.");
  }
  ServerOptions options{.host = settings.host,
                        .port = static_cast<int>(settings.port),
                        .max_body_bytes = mcp::kMaxMessageBytes};
  if (!settings.tls_cert_file.empty()) {
    options.tls = TlsFiles{settings.tls_cert_file, settings.tls_key_file};
  }
  return options;
}

TeamOptions team_options(const Settings& settings) {
  return {.gate = {.sign_in = {settings.mcp_api_tokens, settings.users, oauth_options(settings)},
                   .on_loopback = is_loopback(settings.host),
                   .is_demo = settings.demo,
                   .allowed_hosts = settings.mcp_allowed_hosts,
                   .public_url = endpoint_url(settings)},
          .calls_per_minute = settings.rate_limit};
}

std::vector<std::string> team_warnings(const Settings& settings, const Pipeline& pipeline) {
  std::vector<std::string> warnings;
  const bool behind_tls = settings.public_url && settings.public_url->origin.starts_with("https:");
  if (!is_loopback(settings.host) && settings.tls_cert_file.empty() && !behind_tls) {
    warnings.emplace_back(
        "Tokens and data cross the network unencrypted; set TLS_CERT_FILE and TLS_KEY_FILE, or "
        "put a proxy with TLS in front and name it in PUBLIC_URL.");
  }
  if (settings.roles.empty()) return warnings;
  const std::vector<ToolInfo> offered = tools_on_offer(settings);
  for (const auto& [name, role] : pipeline.roles()) warn_of_idle_grants(role, offered, warnings);
  if (pipeline.roles().contains(SignIn::kDefaultRole)) return warnings;
  for (const UserToken& entry : split_tokens(settings.mcp_api_tokens)) {
    const auto user = settings.users.find(entry.user);
    if (user != settings.users.end() && user->second.role) continue;
    warnings.push_back(fmt::format(
        "'{}' in MCP_API_TOKENS has no role, and so may read every table; give one under `users`.",
        entry.user));
  }
  return warnings;
}

}  // namespace erp_bridge::http
