#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "backends/common/files.h"

namespace erp_bridge::test {

struct Received {
  std::string method;
  std::string target;
  std::map<std::string, std::string> headers;  // by lower-case name
  std::string body;

  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

// The bytes to answer with, which need not be valid HTTP.
struct Answer {
  enum class Then { kKeepOpen, kClose, kStall, kFlood, kDribble };

  std::string bytes;
  Then then = Then::kKeepOpen;  // a flood or a dribble of blanks goes on until the client leaves
};

// `headers` are whole lines with their CR LF.
Answer http_answer(int status, std::string_view body, std::string_view headers = "");

// An HTTP server on a free loopback port that answers as it is told, and keeps what it was sent.
// The handler runs on one thread per connection.
class FakeServer {
 public:
  explicit FakeServer(std::function<Answer(const Received&)> handler, int port = 0);
  ~FakeServer();

  int port() const { return port_; }
  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  std::vector<Received> requests() const;
  size_t connections() const;

  // Blocks until that many requests have come.
  void await_requests(size_t count) const;

 private:
  void accept_connections();
  void serve(int socket);

  std::function<Answer(const Received&)> handler_;
  Descriptor listener_;
  int port_ = 0;
  mutable std::mutex mutex_;  // guards the three lists
  std::vector<Received> requests_;
  std::vector<Descriptor> sockets_;
  std::vector<std::thread> threads_;
  std::thread acceptor_;
};

// A loopback port that is held, so that nothing else can listen there, but refuses connections.
class DeadPort {
 public:
  DeadPort();
  int port() const { return port_; }
  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

 private:
  Descriptor socket_;
  int port_ = 0;
};

}  // namespace erp_bridge::test
