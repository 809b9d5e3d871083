#include "bridge/access/issuer_keys.h"

#include <algorithm>

#include "backends/common/http_client.h"
#include "backends/common/log.h"
#include "backends/common/text.h"
#include "bridge/access/hosts.h"

namespace erp_bridge {
namespace {

constexpr Timeout kFetchTimeout{5};

// Whoever could change the keys on their way could sign in as anybody.
Url trusted_url(std::string_view text, std::string_view what) {
  try {
    Url url = Url::parse(text);
    if (url.origin.starts_with("https://") || is_loopback(host_of(url.origin))) return url;
  } catch (const BadValue& error) {
    throw Error("{} {}.", what, error.what());
  }
  throw Error("{} must start with https://, unless it is on this machine.", what);
}

std::optional<JsonDocument> get_json(const Url& url, const IssuerOptions& options,
                                     const Deadline& deadline) {
  HttpClient client({.origin = url.origin,
                     .peer = "the token issuer",
                     .url_setting = "OAUTH_ISSUER",
                     .ca_setting = "OAUTH_CA_FILE",
                     .ca_file = options.ca_file,
                     .max_reply_bytes = 1 << 20});
  const HttpResponse response =
      client.send({.method = "GET",
                   .target = url.query.empty() ? url.path : url.path + "?" + url.query,
                   .headers = {{"Accept", "application/json"}}},
                  deadline);
  return response.status == 200 ? JsonDocument::try_parse(response.body) : std::nullopt;
}

// OpenID Connect puts the issuer's path before the well-known part, and RFC 8414 after it.
Url find_key_set(const IssuerOptions& options, const Deadline& deadline) {
  const Url issuer = Url::parse(options.issuer);
  const std::string path = issuer.path.substr(0, issuer.path.find_last_not_of('/') + 1);
  for (const std::string& place : {path + "/.well-known/openid-configuration",
                                   "/.well-known/oauth-authorization-server" + path}) {
    const auto metadata = get_json({issuer.origin, place}, options, deadline);
    if (!metadata) continue;
    const std::string_view named = metadata->root()["issuer"].string_or_empty();
    if (named != options.issuer) {
      throw Error("The token issuer calls itself '{}'; OAUTH_ISSUER must be exactly that.",
                  excerpt(named, 200));
    }
    return trusted_url(metadata->root()["jwks_uri"].string_or_empty(), "The issuer's jwks_uri");
  }
  throw Error("{} publishes no OpenID or OAuth metadata; check OAUTH_ISSUER.", issuer.shown());
}

}  // namespace

IssuerKeys::IssuerKeys(IssuerOptions options) : options_(std::move(options)) {
  trusted_url(options_.issuer, "OAUTH_ISSUER");
}

IssuerKeys::Keys IssuerKeys::get(std::string_view wanted_id) {
  const auto younger_than = [](const Fetched& fetched, std::chrono::seconds age) {
    return fetched.keys && RateLimit::Clock::now() - fetched.time < age;
  };
  const Fetched before = latest();
  const bool will_do =
      younger_than(before, options_.usable_for) &&
      (wanted_id.empty() || std::ranges::count(*before.keys, wanted_id, &SigningKey::id) > 0);
  if (will_do && younger_than(before, options_.refresh_after)) return before.keys;

  // One thread fetches. The others wait for it only if the old keys are of no use to them.
  if (std::unique_lock turn(fetching_, std::try_to_lock); turn) {
    if (latest().keys == before.keys && !fetches_.admit("")) refresh();
  } else if (!will_do) {
    turn.lock();
  }
  const Fetched after = latest();
  if (!younger_than(after, options_.usable_for)) throw Error("{}", after.failure);
  return after.keys;
}

IssuerKeys::Fetched IssuerKeys::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

void IssuerKeys::refresh() {
  try {
    Keys keys = std::make_shared<const std::vector<SigningKey>>(fetch());
    const std::lock_guard lock(mutex_);
    latest_ = {std::move(keys), RateLimit::Clock::now()};
  } catch (const Error& error) {
    log::warning(error.what());
    const std::lock_guard lock(mutex_);
    latest_.failure = error.what();
  }
}

std::vector<SigningKey> IssuerKeys::fetch() const {
  const Deadline deadline(kFetchTimeout);
  const Url url = find_key_set(options_, deadline);
  const auto key_set = get_json(url, options_, deadline);
  if (!key_set || !key_set->root()["keys"].is_array()) {
    throw Error("The token issuer has no key set at {}; check its log.", url.shown());
  }
  std::vector<SigningKey> keys;
  for (const JsonView jwk : key_set->root()["keys"].elements()) {
    if (auto key = SigningKey::from_jwk(jwk)) keys.push_back(std::move(*key));
  }
  return keys;
}

}  // namespace erp_bridge
