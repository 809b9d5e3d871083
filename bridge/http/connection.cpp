#include "bridge/http/connection.h"

#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace erp_bridge::http {
namespace {

// The bytes that a system call moved, or 0 if it failed.
size_t uninterrupted(auto&& transfer) {
  while (true) {
    const ssize_t length = transfer();
    if (length >= 0) return static_cast<size_t>(length);
    if (errno != EINTR) return 0;
  }
}

}  // namespace

Connection::Connection(Descriptor socket) : socket_(std::move(socket)), tls_(nullptr, SSL_free) {}

bool Connection::enter(Stage stage) {
  const std::lock_guard lock(mutex_);
  if (state_.stage == Stage::kCut) return false;
  state_ = {stage, Clock::now()};
  return true;
}

bool Connection::start_tls(SSL_CTX& context) {
  tls_.reset(SSL_new(&context));
  return enter(Stage::kReceiving) && tls_ && SSL_set_fd(tls_.get(), socket()) == 1 &&
         SSL_accept(tls_.get()) == 1;
}

size_t Connection::receive(std::span<char> buffer) {
  if (!tls_)
    return uninterrupted([&] { return ::recv(socket(), buffer.data(), buffer.size(), 0); });
  size_t length = 0;
  return SSL_read_ex(tls_.get(), buffer.data(), buffer.size(), &length) == 1 ? length : 0;
}

bool Connection::send(std::string_view bytes) {
  size_t length = 0;
  if (tls_) return SSL_write_ex(tls_.get(), bytes.data(), bytes.size(), &length) == 1;
  for (; !bytes.empty(); bytes.remove_prefix(length)) {
    length =
        uninterrupted([&] { return ::send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL); });
    if (length == 0) return false;
  }
  return true;
}

void Connection::take_leave() {
  if (!enter(Stage::kLeaving)) return;
  if (tls_) SSL_shutdown(tls_.get());
  ::shutdown(socket(), SHUT_WR);
  std::array<char, 4096> ignored{};
  while (::recv(socket(), ignored.data(), ignored.size(), 0) > 0) {
  }
}

Connection::State Connection::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

bool Connection::cut_off_if_still(const State& seen) {
  const std::lock_guard lock(mutex_);
  if (state_ != seen) return false;
  state_.stage = Stage::kCut;
  ::shutdown(socket(), SHUT_RDWR);
  return true;
}

void Connection::notice_hang_up() {
  pollfd watched{socket(), POLLRDHUP, 0};
  if (::poll(&watched, 1, 0) > 0) hung_up_.request_stop();
}

}  // namespace erp_bridge::http
