#include "bridge/access/sign_in.h"

#include <algorithm>
#include <set>

#include "backends/common/text.h"
#include "bridge/access/jwt.h"

namespace erp_bridge {
namespace {

// By its whole name, which may be a URL, or else as a path such as realm_access.roles.
JsonView find_claim(JsonView claims, std::string_view name) {
  if (claims[name].exists()) return claims[name];
  for (const std::string_view step : split(name, '.')) claims = claims[step];
  return claims;
}

// Capitals in an address must not take its owner out of their role.
std::string as_listed(const std::string& email, const std::map<std::string, UserEntry>& users) {
  if (users.contains(email)) return email;
  const std::string lower = ascii_lower(email);
  const auto listed = std::ranges::find_if(
      users, [&](const auto& user) { return ascii_lower(user.first) == lower; });
  return listed != users.end() ? listed->first : email;
}

void check_role(const std::string& user, const std::string& role, const Roles& roles) {
  if (roles.contains(role)) return;
  std::vector<std::string_view> known;
  for (const auto& [name, each] : roles) known.push_back(name);
  throw Error("The user '{}' has the role '{}', which is not under `roles`.{}", user, excerpt(role),
              did_you_mean(role, known));
}

}  // namespace

SignIn::SignIn(SignInOptions options, const Roles& roles)
    : options_(std::move(options)), roles_(roles) {
  if (options_.oauth) issuer_ = std::make_unique<IssuerKeys>(options_.oauth->issuer);
  tokens_.add_list(options_.api_tokens);
  std::set<std::string> listed;
  for (const UserToken& entry : split_tokens(options_.api_tokens)) listed.insert(entry.user);
  for (const auto& [name, user] : options_.users) {
    if (user.role) check_role(name, *user.role, roles_);
    if (user.token_sha256) {
      tokens_.add_hash(name, *user.token_sha256);
      if (!roles_.empty() && role_of(name, {}) == nullptr) {
        throw Error("The user '{}' has no role; give one, or define the role '{}'.", name,
                    kDefaultRole);
      }
    } else if (!issuer_ && !listed.contains(name)) {
      // Misspelt, the name would leave the token's real owner without the role's limits.
      throw Error("The user '{}' has no token_sha256, and MCP_API_TOKENS has no such name.{}", name,
                  did_you_mean(name, {listed.begin(), listed.end()}));
    }
  }
}

Caller SignIn::caller_of(std::string_view token) const {
  if (const auto owner = tokens_.owner_of(token)) {
    const std::string name(*owner);
    const Role* role = role_of(name, {});
    // A role names the changes that it allows, so its holder needs no further limit.
    return {name, role != nullptr ? Scopes::all() : Scopes::everyday(), role};
  }
  if (!issuer_) throw Refusal("The token is not known here.");
  return oauth_caller(verify_jwt(token, *issuer_, options_.oauth->audience).root());
}

Caller SignIn::oauth_caller(JsonView claims) const {
  const OAuthOptions& oauth = *options_.oauth;
  std::string name(find_claim(claims, oauth.user_claim).string_or_empty());
  if (name.empty() || name == kLocalUser || name == kAnonymousUser) {
    throw Refusal("The token names no user in the claim that OAUTH_USER_CLAIM gives.");
  }
  if (oauth.user_claim == "email") {
    const JsonView verified = claims["email_verified"];
    if (verified.exists() && verified.dump() != "true" && verified.string_or_empty() != "true") {
      throw Refusal("The token's email address is not verified.");
    }
    name = as_listed(name, options_.users);
  }
  const Role* role =
      role_of(name, oauth.role_claim.empty() ? JsonView() : find_claim(claims, oauth.role_claim));
  if (role == nullptr && !roles_.empty()) {
    throw NotAdmitted(name, "You have no role here; ask to be added under `users`.");
  }
  const JsonView scopes = claims["scope"].exists() ? claims["scope"] : claims["scp"];
  return {name, Scopes::parse(join(texts_of(scopes), " ")), role, true};
}

const Role* SignIn::role_of(const std::string& user, JsonView claimed_roles) const {
  const auto entry = options_.users.find(user);
  if (entry != options_.users.end() && entry->second.role) return &roles_.at(*entry->second.role);
  const Role* claimed = nullptr;
  for (const std::string_view name : texts_of(claimed_roles)) {
    const auto role = roles_.find(name);
    if (role == roles_.end() || name == kDefaultRole) continue;
    if (claimed != nullptr && claimed != &role->second) {
      throw NotAdmitted(user, "Your token names several roles; ask to be given one under `users`.");
    }
    claimed = &role->second;
  }
  if (claimed != nullptr) return claimed;
  const auto fallback = roles_.find(kDefaultRole);
  return fallback != roles_.end() ? &fallback->second : nullptr;
}

}  // namespace erp_bridge
