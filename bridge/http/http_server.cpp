#include "bridge/http/http_server.h"

#include <httplib.h>

#include <thread>

#include "backends/common/error.h"

namespace erp_bridge::http {

struct Server::Running {
  httplib::Server server;
  int port = 0;
  std::jthread listener;
};

Server::Server(const ServerOptions& options, const Handler& handler)
    : running_(std::make_unique<Running>()) {
  httplib::Server& server = running_->server;
  // Each open connection holds a thread.
  server.new_task_queue = [] { return new httplib::ThreadPool(4, 256); };
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(options.max_body_bytes);
  server.set_keep_alive_max_count(SIZE_MAX);
  // The default, SO_REUSEPORT, would let a second server share the port unnoticed.
  server.set_socket_options([](int socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  const auto serve = [handler](const httplib::Request& request, httplib::Response& wire) {
    Response response = handler({request.method, request.path, request.body});
    wire.status = response.status;
    wire.set_content(std::move(response.body), response.content_type);
  };
  server.Get("/", serve).Post("/", serve).Get("/:path", serve).Post("/:path", serve);

  if (options.port == 0) {
    running_->port = server.bind_to_any_port(options.host);
  } else if (server.bind_to_port(options.host, options.port)) {
    running_->port = options.port;
  }
  if (running_->port <= 0) {
    throw Error("Cannot listen on {}:{}; another program may be using it, so try another port.",
                options.host, options.port);
  }
  running_->listener = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

Server::~Server() { running_->server.stop(); }

int Server::port() const { return running_->port; }

}  // namespace erp_bridge::http
