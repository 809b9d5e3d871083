#pragma once

#include <openssl/types.h>

#include <filesystem>
#include <memory>

namespace erp_bridge::http {

struct TlsFiles {
  std::filesystem::path certificate;  // PEM, with its chain
  std::filesystem::path key;
};

using TlsContext = std::shared_ptr<SSL_CTX>;

// For TLS 1.2 and later. Throws Error if the files are unusable or do not belong together.
TlsContext load_tls(const TlsFiles& files);

}  // namespace erp_bridge::http
