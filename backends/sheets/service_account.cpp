#include "backends/sheets/service_account.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include <algorithm>

#include "backends/common/codec.h"
#include "backends/common/files.h"
#include "backends/common/http_client.h"
#include "backends/common/text.h"

namespace erp_bridge::sheets {
namespace {

using std::chrono::seconds;
using std::chrono::system_clock;

constexpr std::string_view kScope = "https://www.googleapis.com/auth/spreadsheets.readonly";
constexpr seconds kLifetime{3600};
constexpr seconds kRenewalMargin{60};

struct Key {
  std::string client_email;
  std::string private_key;
  std::optional<std::string> private_key_id;
  std::string token_uri;

  static void fields(auto&& field) {
    field("client_email", &Key::client_email, "");
    field("private_key", &Key::private_key, "");
    field("private_key_id", &Key::private_key_id, "");
    field("token_uri", &Key::token_uri, "");
  }
};

Error bad_key_file() {
  return Error(
      "GOOGLE_APPLICATION_CREDENTIALS must name the JSON key of a service account, with its "
      "client_email, private_key and token_uri; create one in the Google Cloud console.");
}

std::string base64url(std::string_view bytes) {
  std::string text = base64(bytes);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

std::string rs256_signature(std::string_view message, const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pem.c_str(), -1), BIO_free);
  // Without this, an encrypted key would make OpenSSL ask for its password on the terminal.
  const auto no_password = [](char*, int, int, void*) { return -1; };
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(text.get(), nullptr, no_password, nullptr), EVP_PKEY_free);
  if (!key || EVP_PKEY_is_a(key.get(), "RSA") != 1) throw bad_key_file();
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> signer(EVP_MD_CTX_new(),
                                                                       EVP_MD_CTX_free);
  auto length = static_cast<size_t>(EVP_PKEY_get_size(key.get()));
  std::string signature(length, '\0');
  if (EVP_DigestSignInit(signer.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1 ||
      EVP_DigestSign(signer.get(), reinterpret_cast<unsigned char*>(signature.data()), &length,
                     reinterpret_cast<const unsigned char*>(message.data()), message.size()) != 1) {
    throw bad_key_file();
  }
  return signature;
}

std::string assertion(const Key& key, system_clock::time_point now) {
  const int64_t issued = system_clock::to_time_t(now);
  JsonWriter header;
  header.begin_object().key("alg").string("RS256").key("typ").string("JWT");
  if (key.private_key_id) header.key("kid").string(*key.private_key_id);
  JsonWriter claims;
  claims.begin_object().key("iss").string(key.client_email).key("scope").string(kScope);
  claims.key("aud").string(key.token_uri);
  claims.key("iat").integer(issued).key("exp").integer(issued + kLifetime.count());
  const std::string message =
      base64url(header.end_object().take()) + "." + base64url(claims.end_object().take());
  return message + "." + base64url(rs256_signature(message, key.private_key));
}

std::pair<Key, Url> read_key(const std::filesystem::path& file) try {
  if (file.empty()) throw bad_key_file();
  Key key = decode<Key>(JsonDocument::parse(read_file(file, 1 << 16)).root(), Input::kRecords);
  Url url = Url::parse(key.token_uri);
  return {std::move(key), std::move(url)};
} catch (const BadValue&) {
  throw bad_key_file();
}

}  // namespace

AccessToken ServiceAccount::token(const Deadline& deadline) {
  std::unique_lock lock(mutex_, std::defer_lock);
  while (!lock.try_lock_until(system_clock::now() + std::chrono::milliseconds(50))) {
    deadline.check("Google's sign-in");
  }
  const auto now = system_clock::now();
  if (now < renew_at_) return token_;

  const auto [key, url] = read_key(key_file_);
  HttpClient client({.origin = url.origin,
                     .peer = "Google's sign-in",
                     .url_setting = "the key file's token_uri",
                     .ca_setting = "SSL_CERT_FILE"});
  const std::string jwt = assertion(key, now);
  const HttpResponse response = client.send(
      {.target = url.path,
       .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
       .body = "grant_type=" + percent_encode("urn:ietf:params:oauth:grant-type:jwt-bearer") +
               "&assertion=" + jwt,
       .repeatable = true},
      deadline);
  const JsonDocument document = JsonDocument::try_parse(response.body).value_or(JsonDocument());
  const JsonView reply = document.root();
  if (reply["error"].string_or_empty() == "invalid_grant") {
    throw Error(
        "Google refused the key of {} (invalid_grant); check this machine's clock, and that the "
        "key "
        "has not been deleted.",
        key.client_email);
  }
  if (response.status != 200 || reply["access_token"].string_or_empty().empty()) {
    throw Error(
        "Google's sign-in gave {} no token (HTTP {} {}); check the service account, or try later.",
        key.client_email, response.status,
        excerpt(hide_secrets(reply["error"].string_or_empty(), {Secret(jwt)})));
  }
  const seconds lifetime(reply["expires_in"].is_integer() ? reply["expires_in"].integer() : 0);
  token_ = {Secret(std::string(reply["access_token"].string())), key.client_email};
  renew_at_ = now + std::clamp(lifetime, seconds(0), kLifetime) - kRenewalMargin;
  return token_;
}

void ServiceAccount::forget(const AccessToken& refused) {
  const std::lock_guard lock(mutex_);
  if (token_.value.reveal() == refused.value.reveal()) renew_at_ = {};
}

}  // namespace erp_bridge::sheets
