#include "bridge/access/jwt.h"

#include <algorithm>
#include <ctime>

#include "backends/common/text.h"

namespace erp_bridge {
namespace {

// The issuer's clock may be ahead of ours. Expiry gets no such allowance.
constexpr int64_t kClockAheadSeconds = 60;

Refusal unknown_token() { return Refusal("The token is not known here."); }

JsonDocument parse_part(std::string_view part) {
  const auto json = JsonDocument::try_parse(base64url_decode(part).value_or(""));
  if (!json || !json->root().is_object()) throw unknown_token();
  return *json;
}

void check_times(JsonView claims) {
  const int64_t now = std::time(nullptr);
  const std::optional<Decimal> expiry = claims["exp"].exact_number();
  if (!expiry) throw Refusal("The token has no expiry.");
  if (*expiry <= Decimal(now)) throw Refusal("The token has expired.");
  const std::optional<Decimal> start = claims["nbf"].exact_number();
  if (claims["nbf"].exists() && (!start || *start > Decimal(now + kClockAheadSeconds))) {
    throw Refusal("The token is not valid yet.");
  }
}

}  // namespace

JsonDocument verify_jwt(std::string_view token, IssuerKeys& issuer, std::string_view audience) {
  const std::vector<std::string_view> parts = split(token, '.');
  if (parts.size() != 3) throw unknown_token();
  const JsonDocument header = parse_part(parts[0]);
  JsonDocument claims = parse_part(parts[1]);
  const std::string_view algorithm = header.root()["alg"].string_or_empty();
  if (!is_accepted_algorithm(algorithm) || header.root()["crit"].exists()) {
    throw Refusal("The token is not signed in a way that is accepted.");
  }
  // These come first, so that a token that is no good anyway causes no fetch.
  if (claims.root()["iss"].string_or_empty() != issuer.issuer()) {
    throw Refusal("The token is from another issuer.");
  }
  if (std::ranges::count(texts_of(claims.root()["aud"]), audience) == 0) {
    throw Refusal("The token is for another audience.");
  }
  check_times(claims.root());

  const std::string_view key_id = header.root()["kid"].string_or_empty();
  const std::string_view signed_text = token.substr(0, token.rfind('.'));
  const std::string signature = base64url_decode(parts[2]).value_or("");
  const IssuerKeys::Keys keys = issuer.get(key_id);
  const auto signed_it = [&](const SigningKey& key) {
    return (key_id.empty() || key.id() == key_id) &&
           key.verifies(algorithm, signed_text, signature);
  };
  if (std::ranges::none_of(*keys, signed_it)) {
    throw Refusal("The token's signature matches none of the issuer's keys.");
  }
  return claims;
}

std::vector<std::string_view> texts_of(JsonView claim) {
  if (claim.is_string()) return {claim.string()};
  std::vector<std::string_view> texts;
  for (size_t i = 0; claim.is_array() && i < claim.size(); ++i) {
    texts.push_back(claim.at(i).string_or_empty());
  }
  return texts;
}

}  // namespace erp_bridge
