#pragma once

#include <openssl/types.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "backends/common/json_reader.h"

namespace erp_bridge {

// Whether a JWT may be signed so. Only public-key algorithms are: never `none` or HMAC.
bool is_accepted_algorithm(std::string_view name);

// One public key of a token issuer.
class SigningKey {
 public:
  // Empty for a key that is not for signing, is of a kind not accepted, or is too weak.
  static std::optional<SigningKey> from_jwk(JsonView jwk);

  const std::string& id() const { return id_; }

  // False too if the key is not of the kind that the algorithm needs.
  bool verifies(std::string_view algorithm, std::string_view text,
                std::string_view signature) const;

 private:
  std::string id_;
  std::string kind_;       // RSA, or the curve
  std::string algorithm_;  // if the issuer ties it to one
  std::shared_ptr<EVP_PKEY> key_;
};

// Empty unless the text is base64url without padding.
std::optional<std::string> base64url_decode(std::string_view text);

}  // namespace erp_bridge
