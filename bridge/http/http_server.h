#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "bridge/http/connections.h"
#include "bridge/http/message.h"
#include "bridge/http/tls.h"

namespace erp_bridge::http {

// Runs on the server's threads.
using Handler = std::function<Response(const Request&)>;

inline constexpr size_t kMaxHeadBytes = 32 << 10;

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 0;  // 0 takes a free one
  size_t max_body_bytes = 1 << 20;
  ConnectionLimits limits;
  std::optional<TlsFiles> tls;
  // Sees a request with a long body before the body is read, and may answer in the handler's
  // place, so that a stranger cannot fill the memory.
  std::function<std::optional<Response>(const Request&)> screen;
};

// Passes every request to one handler, from construction until destruction. The destructor stops
// listening, and returns once the requests under way are answered.
class Server {
 public:
  // Throws Error if the port or the certificate cannot be had.
  Server(const ServerOptions& options, const Handler& handler);
  ~Server();

  int port() const;

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

}  // namespace erp_bridge::http
