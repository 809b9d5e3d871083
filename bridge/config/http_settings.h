#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/fields.h"
#include "backends/common/http_client.h"

namespace erp_bridge {

enum class Transport { kStdio, kHttp };
constexpr auto enum_names(Transport /*tag*/) { return names("stdio", "http"); }

struct HttpSettings {
  Transport transport = Transport::kStdio;
  std::string host = "127.0.0.1";
  int64_t port = 8000;
  std::optional<Url> public_url;
  std::vector<std::string> mcp_allowed_hosts;
  int64_t rate_limit = 600;
  std::filesystem::path tls_cert_file;
  std::filesystem::path tls_key_file;

  static void fields(auto&& field) {
    using S = HttpSettings;
    field("transport", &S::transport, "Serve one assistant (stdio), or a team at /mcp (http).");
    field("host", &S::host, "The address that HTTP listens on; 0.0.0.0 is every one.");
    field("port", &S::port, "The port that HTTP listens on; 0 takes a free one.",
          {.min = 0, .max = 65535});
    field("public_url", &S::public_url,
          "Where clients reach the server, such as https://erp.example.com/mcp. OAuth needs it.");
    field("mcp_allowed_hosts", &S::mcp_allowed_hosts,
          "Host names accepted in Host and Origin, comma-separated, besides loopback and that of "
          "PUBLIC_URL.");
    field("rate_limit", &S::rate_limit, "Calls a minute for each HTTP user; 0 is no limit.",
          {.min = 0, .max = 1'000'000'000});
    field("tls_cert_file", &S::tls_cert_file, "Serve HTTPS with this certificate chain (PEM).");
    field("tls_key_file", &S::tls_key_file, "That certificate's private key (PEM).");
  }
};

}  // namespace erp_bridge
