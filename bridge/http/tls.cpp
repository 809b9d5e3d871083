#include "bridge/http/tls.h"

#include <openssl/ssl.h>

#include "backends/common/error.h"

namespace erp_bridge::http {

TlsContext load_tls(const TlsFiles& files) {
  TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_read_ahead(context.get(), 1);
  // OpenSSL would ask for an encrypted key's password on the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), files.certificate.c_str()) != 1) {
    throw Error("TLS_CERT_FILE ({}) cannot be read as a PEM certificate.",
                files.certificate.string());
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    throw Error("TLS_KEY_FILE ({}) cannot be read as the unencrypted PEM key of that certificate.",
                files.key.string());
  }
  return context;
}

}  // namespace erp_bridge::http
