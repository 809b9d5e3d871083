#include "tests/support/fake_server.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <optional>

#include "backends/common/text.h"
#include "tests/support/causality.h"

namespace erp_bridge::test {
namespace {

using namespace std::chrono_literals;

// Sets `port` to the one that it got.
Descriptor bind_loopback(int& port) {
  Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket.get(), generic, length) != 0) throw std::runtime_error(last_system_error());
  ::getsockname(socket.get(), generic, &length);
  port = ntohs(address.sin_port);
  return socket;
}

bool receive_more(int socket, std::string& buffer) {
  std::array<char, 16384> chunk{};
  const ssize_t length = ::recv(socket, chunk.data(), chunk.size(), 0);
  if (length > 0) buffer.append(chunk.data(), length);
  return length > 0;
}

bool send_all(int socket, std::string_view bytes) {
  return ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

std::optional<Received> read_request(int socket) {
  std::string buffer;
  while (buffer.find("\r\n\r\n") == std::string::npos) {
    // What does not start with a letter is a TLS handshake.
    if (!receive_more(socket, buffer) || !is_letter(buffer.front())) return std::nullopt;
  }
  const std::string head = buffer.substr(0, buffer.find("\r\n\r\n"));
  const std::vector<std::string_view> lines = split(head, '\n');
  const std::vector<std::string_view> words = split(lines[0], ' ');
  Received request{std::string(words.at(0)), std::string(words.at(1))};
  for (size_t i = 1; i < lines.size(); ++i) {
    const size_t colon = lines[i].find(':');
    request.headers[ascii_lower(lines[i].substr(0, colon))] = trim(lines[i].substr(colon + 1));
  }
  request.body = buffer.substr(head.size() + 4);
  while (request.body.size() < std::stoul("0" + request.header("content-length"))) {
    if (!receive_more(socket, request.body)) return std::nullopt;
  }
  return request;
}

}  // namespace

Answer http_answer(int status, std::string_view body, std::string_view headers) {
  return {fmt::format("HTTP/1.1 {} Status\r\nContent-Length: {}\r\n{}\r\n{}", status, body.size(),
                      headers, body)};
}

FakeServer::FakeServer(std::function<Answer(const Received&)> handler, int port)
    : handler_(std::move(handler)), port_(port) {
  listener_ = bind_loopback(port_);
  ::listen(listener_.get(), 256);
  acceptor_ = std::thread([this] { accept_connections(); });
}

FakeServer::~FakeServer() {
  ::shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  for (const Descriptor& socket : sockets_) ::shutdown(socket.get(), SHUT_RDWR);
  for (std::thread& thread : threads_) thread.join();
}

std::vector<Received> FakeServer::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

size_t FakeServer::connections() const {
  const std::lock_guard lock(mutex_);
  return sockets_.size();
}

void FakeServer::await_requests(size_t count) const {
  for (int tries = 0; requests().size() < count; ++tries) {
    if (tries == 30'000) throw std::runtime_error("the requests did not come");
    std::this_thread::sleep_for(2ms);
  }
}

void FakeServer::accept_connections() {
  while (Descriptor socket{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
    const std::lock_guard lock(mutex_);
    threads_.emplace_back([this, number = socket.get()] {
      serve(number);
      ::shutdown(number, SHUT_RDWR);
    });
    sockets_.push_back(std::move(socket));
  }
}

void FakeServer::serve(int socket) {
  using Then = Answer::Then;
  while (const std::optional<Received> request = read_request(socket)) {
    {
      const std::lock_guard lock(mutex_);
      requests_.push_back(*request);
    }
    crossing_to_the_program();
    const Answer answer = handler_(*request);
    crossing_to_the_program();
    send_all(socket, answer.bytes);
    std::string ignored;
    while (answer.then == Then::kStall && receive_more(socket, ignored)) ignored.clear();
    const std::string blanks(answer.then == Then::kFlood ? 65536 : 1, ' ');
    while (answer.then >= Then::kFlood && send_all(socket, blanks)) {
      if (answer.then == Then::kDribble) std::this_thread::sleep_for(20ms);
    }
    if (answer.then != Then::kKeepOpen) return;
  }
}

DeadPort::DeadPort() { socket_ = bind_loopback(port_); }

}  // namespace erp_bridge::test
