#pragma once

#include <map>
#include <optional>
#include <string>

#include "backends/common/error.h"
#include "bridge/access/caller.h"
#include "bridge/access/issuer_keys.h"
#include "bridge/access/tokens.h"
#include "bridge/access/user_entry.h"

namespace erp_bridge {

struct OAuthOptions {
  IssuerOptions issuer;
  std::string audience;
  std::string user_claim = "sub";
  std::string role_claim;
};

struct SignInOptions {
  Secret api_tokens;  // user:token,…
  std::map<std::string, UserEntry> users;
  std::optional<OAuthOptions> oauth;
};

// The token is good, but its owner has no place here.
class NotAdmitted : public Refusal {
 public:
  NotAdmitted(std::string name, std::string_view why) : Refusal("{}", why), user(std::move(name)) {}

  std::string user;
};

// Tells from a bearer token who is calling, and with what rights. Thread safe.
class SignIn {
 public:
  // The role of those who are given no other.
  static constexpr std::string_view kDefaultRole = "default";

  // Contacts nothing. `roles` must outlive it. Throws Error for faulty settings.
  SignIn(SignInOptions options, const Roles& roles);

  bool has_credentials() const { return !tokens_.empty() || issuer_; }
  size_t token_count() const { return tokens_.size(); }

  // Null without OAuth.
  IssuerKeys* issuer() const { return issuer_.get(); }

  // Throws Refusal for a bad token, NotAdmitted, or Error if the issuer's keys cannot be had.
  Caller caller_of(std::string_view token) const;

 private:
  Caller oauth_caller(JsonView claims) const;
  const Role* role_of(const std::string& user, JsonView claimed_roles) const;

  const SignInOptions options_;
  const Roles& roles_;
  Tokens tokens_;
  std::unique_ptr<IssuerKeys> issuer_;
};

}  // namespace erp_bridge
