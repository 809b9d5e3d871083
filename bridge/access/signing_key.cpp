#include "bridge/access/signing_key.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

#include <algorithm>
#include <array>

#include "backends/common/text.h"

namespace erp_bridge {
namespace {

template <auto kFree>
struct Freeing {
  void operator()(auto* object) const { kFree(object); }
};
template <class T, auto kFree>
using Owned = std::unique_ptr<T, Freeing<kFree>>;

struct Algorithm {
  std::string_view name;
  std::string_view key_kind;
  const char* digest = nullptr;
};

constexpr std::array<Algorithm, 11> kAlgorithms = {{
    {"RS256", "RSA", "SHA256"},
    {"RS384", "RSA", "SHA384"},
    {"RS512", "RSA", "SHA512"},
    {"PS256", "RSA", "SHA256"},
    {"PS384", "RSA", "SHA384"},
    {"PS512", "RSA", "SHA512"},
    {"ES256", "P-256", "SHA256"},
    {"ES384", "P-384", "SHA384"},
    {"ES512", "P-521", "SHA512"},
    {"EdDSA", "Ed25519"},
    {"Ed25519", "Ed25519"},
}};

constexpr int kFewestRsaBits = 2048;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

Owned<BIGNUM, BN_free> number_of(std::string_view bytes) {
  return Owned<BIGNUM, BN_free>(
      BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr));
}

EVP_PKEY* build_key(const char* type, OSSL_PARAM_BLD& builder) {
  const Owned<OSSL_PARAM, OSSL_PARAM_free> parameters(OSSL_PARAM_BLD_to_param(&builder));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr));
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
  }
  return key;
}

EVP_PKEY* public_key(const std::string& kind, JsonView jwk) {
  const auto part = [&](std::string_view name) {
    return base64url_decode(jwk[name].string_or_empty()).value_or("");
  };
  if (kind == "Ed25519") {
    const std::string x = part("x");
    return EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, bytes_of(x), x.size());
  }
  const Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
  if (kind == "RSA") {
    const auto modulus = number_of(part("n"));
    const auto exponent = number_of(part("e"));
    if (BN_num_bits(modulus.get()) < kFewestRsaBits) return nullptr;
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
    return build_key("RSA", *builder);
  }
  const std::string point = '\x04' + part("x") + part("y");
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, kind.c_str(), 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                   point.size());
  return build_key("EC", *builder);
}

// A JWT has ECDSA's two numbers side by side, and OpenSSL wants them in DER.
std::string ecdsa_der(std::string_view pair, const EVP_PKEY& key) {
  const auto half = static_cast<size_t>(EVP_PKEY_get_bits(&key) + 7) / 8;
  if (pair.size() != 2 * half) return "";
  const Owned<ECDSA_SIG, ECDSA_SIG_free> signature(ECDSA_SIG_new());
  ECDSA_SIG_set0(signature.get(), number_of(pair.substr(0, half)).release(),
                 number_of(pair.substr(half)).release());
  std::string der(static_cast<size_t>(i2d_ECDSA_SIG(signature.get(), nullptr)), '\0');
  auto* end = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(signature.get(), &end);
  return der;
}

}  // namespace

bool is_accepted_algorithm(std::string_view name) {
  return std::ranges::find(kAlgorithms, name, &Algorithm::name) != kAlgorithms.end();
}

std::optional<SigningKey> SigningKey::from_jwk(JsonView jwk) {
  if (jwk["use"].exists() && jwk["use"].string_or_empty() != "sig") return std::nullopt;
  SigningKey key;
  key.id_ = jwk["kid"].string_or_empty();
  key.algorithm_ = jwk["alg"].string_or_empty();
  key.kind_ = jwk["kty"].string_or_empty() == "RSA" ? "RSA" : jwk["crv"].string_or_empty();
  if (std::ranges::find(kAlgorithms, key.kind_, &Algorithm::key_kind) == kAlgorithms.end()) {
    return std::nullopt;
  }
  key.key_.reset(public_key(key.kind_, jwk), EVP_PKEY_free);
  ERR_clear_error();
  return key.key_ ? std::optional(std::move(key)) : std::nullopt;
}

bool SigningKey::verifies(std::string_view algorithm, std::string_view text,
                          std::string_view signature) const {
  const auto* wanted = std::ranges::find(kAlgorithms, algorithm, &Algorithm::name);
  if (wanted == kAlgorithms.end() || wanted->key_kind != kind_) return false;
  if (!algorithm_.empty() && algorithm_ != algorithm) return false;
  const std::string encoded =
      algorithm.starts_with("ES") ? ecdsa_der(signature, *key_) : std::string(signature);

  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  EVP_PKEY_CTX* padding = nullptr;
  bool valid = EVP_DigestVerifyInit_ex(context.get(), &padding, wanted->digest, nullptr, nullptr,
                                       key_.get(), nullptr) == 1;
  if (valid && algorithm.starts_with("PS")) {
    valid = EVP_PKEY_CTX_set_rsa_padding(padding, RSA_PKCS1_PSS_PADDING) == 1 &&
            EVP_PKEY_CTX_set_rsa_pss_saltlen(padding, RSA_PSS_SALTLEN_DIGEST) == 1;
  }
  valid = valid && EVP_DigestVerify(context.get(), bytes_of(encoded), encoded.size(),
                                    bytes_of(text), text.size()) == 1;
  ERR_clear_error();  // or this thread's TLS connection would take the errors for its own
  return valid;
}

std::optional<std::string> base64url_decode(std::string_view text) {
  std::string padded(text);
  for (char& c : padded) {
    if (!is_alphanumeric(c) && c != '-' && c != '_') return std::nullopt;
    c = c == '-' ? '+' : c == '_' ? '/' : c;
  }
  if (text.size() % 4 == 1) return std::nullopt;
  padded.resize((text.size() + 3) / 4 * 4, '=');
  std::string bytes(padded.size() / 4 * 3, '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), bytes_of(padded),
                  static_cast<int>(padded.size()));
  bytes.resize(text.size() * 3 / 4);
  return bytes;
}

}  // namespace erp_bridge
