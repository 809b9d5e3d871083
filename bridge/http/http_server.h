#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace erp_bridge::http {

struct Request {
  std::string_view method;
  std::string_view path;
  std::string_view body;
};

struct Response {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
};

// Runs on the server's threads.
using Handler = std::function<Response(const Request&)>;

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 0;  // 0 takes a free one
  size_t max_body_bytes = 1 << 20;
};

// Passes every GET and POST to one handler, from construction until destruction.
class Server {
 public:
  // Throws Error if the port cannot be had.
  Server(const ServerOptions& options, const Handler& handler);
  ~Server();

  int port() const;

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

}  // namespace erp_bridge::http
