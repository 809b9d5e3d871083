#include "bridge/http/http_server.h"

#include <httplib.h>

#include <thread>

#include "backends/common/error.h"
#include "backends/common/log.h"

namespace erp_bridge::http {
namespace {

using Stage = Connection::Stage;

constexpr size_t kLongBodyBytes = 32 << 10;

// A connection as cpp-httplib reads and writes it.
class Wire final : public httplib::Stream {
 public:
  explicit Wire(Connection& open) : connection(open) {
    int port = 0;
    httplib::detail::get_remote_ip_and_port(connection.socket(), peer, port);
  }

  // Waits until the next request's headers are all there, or are past the limit.
  bool receive_head() {
    if (!is_readable() && !(connection.enter(Stage::kIdle) && fill())) return false;
    if (!connection.enter(Stage::kReceiving)) return false;
    constexpr std::string_view kEnd = "\r\n\r\n";
    size_t searched = 0;
    size_t end = 0;
    while ((end = unread().find(kEnd, searched)) == std::string_view::npos &&
           unread().size() <= kMaxHeadBytes) {
      searched = unread().size() - std::min(unread().size(), kEnd.size());
      if (!fill()) return false;
    }
    head = unread().substr(0, end);
    return true;
  }

  ssize_t read(char* destination, size_t size) override {
    // After the last response the library would wait for the rest of a refused body.
    if (is_last || (!is_readable() && !fill())) return -1;
    if (size == 1) {  // as the library reads all of the head
      *destination = received_[position_++];
      return 1;
    }
    const size_t length = unread().copy(destination, size);
    position_ += length;
    return static_cast<ssize_t>(length);
  }

  ssize_t write(const char* bytes, size_t size) override {
    return connection.send({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }

  bool is_readable() const override { return position_ < received_.size(); }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return connection.socket(); }
  time_t duration() const override { return 0; }

  Connection& connection;
  std::string peer;
  // Of the present request:
  std::string head;
  std::string path;
  bool is_last = false;

 private:
  std::string_view unread() const { return std::string_view(received_).substr(position_); }

  bool fill() {
    received_.erase(0, std::exchange(position_, 0));
    const size_t length = connection.receive(chunk_);
    received_.append(chunk_.data(), length);
    return length > 0;
  }

  std::array<char, 4096> chunk_{};
  std::string received_;
  size_t position_ = 0;
};

// The library's callbacks are not told which connection they serve.
thread_local Wire* current_wire = nullptr;

Request view_of(const httplib::Request& request) {
  const Wire& wire = *current_wire;
  return {request.method, wire.path, request.body, wire.head, wire.peer, wire.connection.hung_up()};
}

void copy_into(httplib::Response& wire, Response response) {
  wire.status = response.status;
  if (!response.body.empty()) wire.set_content(std::move(response.body), response.content_type);
  for (auto& [name, value] : response.headers) wire.set_header(name, value);
}

}  // namespace

// cpp-httplib parses requests and writes responses. The connections are ours: its own loop puts
// no limit on a dribbling client, and goes on reading after a malformed request.
class Server::Running : httplib::Server {
 public:
  Running(ServerOptions options, http::Handler handler)
      : options_(std::move(options)),
        handler_(std::move(handler)),
        tls_(options_.tls ? load_tls(*options_.tls) : nullptr),
        connections_(options_.limits, [this](Connection& connection) { serve(connection); }) {
    set_payload_max_length(options_.max_body_bytes);
    set_keep_alive_max_count(INT32_MAX);
    set_keep_alive_timeout(std::chrono::ceil<std::chrono::seconds>(options_.limits.idle).count());
    add_routes();
    add_hooks();
    bind();
    acceptor_ = std::jthread([this](const std::stop_token& stop) { accept_until(stop); });
  }

  ~Running() override {
    acceptor_.request_stop();
    ::shutdown(listener_.get(), SHUT_RDWR);
  }

  int port() const { return port_; }

 private:
  void add_routes() {
    const auto answer = [this](const httplib::Request& request, httplib::Response& response) {
      if (!current_wire->connection.enter(Stage::kAnswering)) return;
      copy_into(response, handler_(view_of(request)));
    };
    Get("/", answer).Post("/", answer).Options("/", answer);
    Put("/", answer).Patch("/", answer).Delete("/", answer);
  }

  void add_hooks() {
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      const size_t length = request.get_header_value_u64("Content-Length");
      const bool is_long = length > kLongBodyBytes || request.has_header("Transfer-Encoding");
      auto refused = is_long && options_.screen ? options_.screen(view_of(request)) : std::nullopt;
      if (!refused && length <= options_.max_body_bytes) return HandlerResponse::Unhandled;
      copy_into(response, std::move(refused).value_or(Response{413}));
      return HandlerResponse::Handled;
    });
    set_exception_handler([](const httplib::Request& /*request*/, httplib::Response& response,
                             const std::exception_ptr& thrown) {
      try {
        std::rethrow_exception(thrown);
      } catch (const std::exception& error) {
        log::error(fmt::format("A request failed: {}", error.what()));
      }
      copy_into(response, refusal(500, "server_error", "The server's log has more."));
    });
    set_error_handler([this](const httplib::Request& /*request*/, httplib::Response& response) {
      if (response.status != 413 || !response.body.empty()) return HandlerResponse::Unhandled;
      const std::string why = fmt::format("A body may take {} bytes.", options_.max_body_bytes);
      copy_into(response, refusal(413, "too_large", why));
      return HandlerResponse::Handled;
    });
    set_post_routing_handler([this](const httplib::Request&, httplib::Response& response) {
      current_wire->connection.enter(Stage::kSending);
      if (connections_.draining() && response.headers.erase("Keep-Alive") > 0) {
        response.set_header("Connection", "close");
      }
      current_wire->is_last = response.has_header("Connection");
    });
  }

  void bind() {
    // The default, SO_REUSEPORT, would let a second server share the port unnoticed.
    set_socket_options([](int socket) {
      const int on = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    set_tcp_nodelay(true);  // which accepted sockets inherit
    errno = 0;
    if (options_.port == 0) {
      port_ = bind_to_any_port(options_.host);
    } else if (bind_to_port(options_.host, options_.port)) {
      port_ = options_.port;
    }
    if (port_ <= 0) {
      throw Error("Cannot listen on {}:{}; {}.", options_.host, options_.port,
                  errno == EADDRINUSE ? "another program is using it, so try another port"
                  : errno == EACCES   ? "a port below 1024 needs privileges, so try another port"
                                      : "the host is not an address of this machine, such as "
                                        "127.0.0.1, ::1 or 0.0.0.0");
    }
    listener_ = Descriptor(svr_sock_);
  }

  void accept_until(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (Descriptor socket{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
        connections_.add(std::move(socket));
      } else if (!stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));  // out of descriptors
      }
    }
  }

  void serve(Connection& connection) {
    if (tls_ && !connection.start_tls(*tls_)) return;
    Wire wire(connection);
    current_wire = &wire;
    const std::function<void(httplib::Request&)> route_to_root = [&](httplib::Request& request) {
      wire.path = std::exchange(request.path, "/");
      request.ranges.clear();
    };
    for (bool closed = false; !closed && !wire.is_last;) {
      if (!wire.receive_head()) return;
      if (wire.head.size() > kMaxHeadBytes) {
        connection.send(
            "HTTP/1.1 431 Request Header Fields Too Large\r\n"
            "Connection: close\r\nContent-Length: 0\r\n\r\n");
        break;
      }
      if (!process_request(wire, wire.peer, 0, "", 0, false, closed, route_to_root)) return;
    }
    connection.take_leave();
  }

  const ServerOptions options_;
  const http::Handler handler_;
  const TlsContext tls_;
  Descriptor listener_;
  int port_ = 0;
  Connections connections_;
  std::jthread acceptor_;
};

Server::Server(const ServerOptions& options, const Handler& handler)
    : running_(std::make_unique<Running>(options, handler)) {}

Server::~Server() = default;

int Server::port() const { return running_->port(); }

}  // namespace erp_bridge::http
