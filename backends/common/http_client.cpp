#include "backends/common/http_client.h"

#include <httplib.h>

#include <atomic>
#include <charconv>
#include <mutex>
#include <random>

#include "backends/common/error.h"
#include "backends/common/files.h"
#include "backends/common/text.h"

namespace erp_bridge {
namespace {

using std::chrono::milliseconds;

constexpr int kMaxAttempts = 6;
constexpr milliseconds kFirstBackOff{200};
constexpr size_t kMaxIdleConnections = 16;

std::optional<int64_t> parse_count(std::string_view text) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string_view cut_from(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

void check_authority(std::string_view authority) {
  if (authority.find('@') != std::string_view::npos) {
    throw BadValue("must not hold a user name or password; they have settings of their own");
  }
  const size_t colon = authority.rfind(':');
  if (colon != std::string_view::npos && !authority.ends_with(']')) {
    const auto port = parse_count(authority.substr(colon + 1));
    if (!port || *port < 1 || *port > 65535) throw BadValue("has no valid port after the colon");
    authority = authority.substr(0, colon);
  }
  if (authority.empty()) throw BadValue("has no host name");
}

milliseconds back_off(int attempt, const HttpResponse& response) {
  // The random part keeps callers that failed together from coming back together.
  const milliseconds base = kFirstBackOff * (1 << (attempt - 1));
  std::random_device random;
  const milliseconds jitter(random() % (base.count() / 4));
  return std::max<milliseconds>(base + jitter,
                                response.retry_after.value_or(std::chrono::seconds()));
}

// One kept-alive connection, used by one request at a time.
class Connection {
 public:
  struct Outcome {
    HttpResponse response;  // has a status once the server began to answer
    httplib::Error error = httplib::Error::Success;
    bool reused = true;
    bool too_large = false;
  };

  explicit Connection(const HttpClientOptions& options)
      : client_(options.origin), max_reply_bytes_(options.max_reply_bytes) {
    client_.set_keep_alive(true);
    client_.set_tcp_nodelay(true);
    client_.set_path_encode(false);
    client_.set_decompress(false);
    if (!options.ca_file.empty()) client_.set_ca_cert_path(options.ca_file.string());
    client_.set_socket_options([this](int socket) { adopt(socket); });
  }

  Outcome send(const HttpRequest& request, const Deadline& deadline) {
    Outcome outcome;
    const milliseconds time_left = std::max(deadline.remaining(), milliseconds(1));
    client_.set_connection_timeout(time_left);
    client_.set_read_timeout(time_left);
    client_.set_write_timeout(time_left);
    client_.set_max_timeout(time_left + milliseconds(1));

    httplib::Request wire;
    wire.method = request.method;
    wire.path = request.target;
    wire.headers = {request.headers.begin(), request.headers.end()};
    wire.headers.emplace("User-Agent", "erp-bridge");
    wire.body = request.body;
    wire.start_time_ = Deadline::Clock::now();  // the maximum timeout counts from here
    wire.response_handler = [&](const httplib::Response& head) {
      outcome.response.status = head.status;
      outcome.too_large = head.get_header_value_u64("Content-Length") > max_reply_bytes_;
      return !outcome.too_large;
    };
    wire.content_receiver = [&](const char* data, size_t length, size_t, size_t) {
      outcome.too_large = outcome.response.body.size() + length > max_reply_bytes_;
      if (!outcome.too_large) outcome.response.body.append(data, length);
      return !outcome.too_large && !deadline.over();
    };

    const size_t sockets_before = sockets_opened_;
    const std::stop_callback on_cancel(deadline.stop_token(), [this] { abort(); });
    httplib::Response reply;
    if (client_.send(wire, reply, outcome.error)) {
      outcome.error = httplib::Error::Success;
      outcome.response.status = reply.status;
      outcome.response.location = reply.get_header_value("Location");
      if (const auto wait = parse_count(reply.get_header_value("Retry-After"))) {
        outcome.response.retry_after = std::chrono::seconds(*wait);
      }
    }
    outcome.reused = sockets_opened_ == sockets_before;
    return outcome;
  }

 private:
  // The library's own stop() waits while a connection is being made. Shutting down a second
  // descriptor of the socket ends any stage at once.
  void adopt(int socket) {
    const std::lock_guard lock(mutex_);
    ++sockets_opened_;
    socket_ = Descriptor(::fcntl(socket, F_DUPFD_CLOEXEC, 0));
  }

  void abort() {
    const std::lock_guard lock(mutex_);
    ::shutdown(socket_.get(), SHUT_RDWR);
  }

  httplib::Client client_;
  size_t max_reply_bytes_;
  size_t sockets_opened_ = 0;
  std::mutex mutex_;
  Descriptor socket_;  // guarded by mutex_
};

}  // namespace

class HttpClient::Pool {
 public:
  explicit Pool(HttpClientOptions options)
      : options_(std::move(options)),
        subject_(ascii_upper(options_.peer.substr(0, 1)) + options_.peer.substr(1) + " at " +
                 options_.origin) {}

  HttpResponse send(const HttpRequest& request, const Deadline& deadline) {
    for (int attempt = 1;; ++attempt) {
      wait_for_turn(deadline);
      HttpResponse response = send_once(request, deadline);
      if (!request.repeatable || !response.is_temporary_failure()) return response;
      const milliseconds wait = back_off(attempt, response);
      if (attempt == kMaxAttempts || wait >= deadline.remaining()) return response;
      if (response.status == 429) quiet_until_ = Deadline::Clock::now() + wait;
      deadline.sleep(wait);
    }
  }

 private:
  // A 429 to one caller holds back the others too.
  void wait_for_turn(const Deadline& deadline) const {
    const auto wait = std::chrono::ceil<milliseconds>(quiet_until_.load() - Deadline::Clock::now());
    if (wait.count() > 0) deadline.sleep(wait);
    deadline.check(subject_);
  }

  HttpResponse send_once(const HttpRequest& request, const Deadline& deadline) {
    // The server may close a kept-alive connection just as it is used, so only a request that
    // can be sent again takes one.
    auto connection = request.repeatable ? take() : std::make_unique<Connection>(options_);
    Connection::Outcome outcome = connection->send(request, deadline);
    if (outcome.error != httplib::Error::Success && outcome.reused &&
        outcome.response.status == 0 && !deadline.over()) {
      outcome = connection->send(request, deadline);
    }
    if (outcome.error != httplib::Error::Success) {
      deadline.check(subject_);
      throw explain(outcome);
    }
    give_back(std::move(connection));
    return std::move(outcome.response);
  }

  Error explain(const Connection::Outcome& outcome) const {
    using Cause = httplib::Error;
    if (outcome.too_large) {
      return Error("{} sent a reply larger than {} MB; ask for fewer rows.", subject_,
                   options_.max_reply_bytes >> 20);
    }
    switch (outcome.error) {
      case Cause::Connection:
      case Cause::ConnectionTimeout:
        return Error("Cannot connect to {} at {}; check that it is running and that {} is right.",
                     options_.peer, options_.origin, options_.url_setting);
      case Cause::SSLServerVerification:
      case Cause::SSLServerHostnameVerification:
        return Error(
            "{} has a TLS certificate that is untrusted, expired or made out to another name; "
            "check {}, or name your own authority's certificate in {}.",
            subject_, options_.url_setting, options_.ca_setting);
      case Cause::SSLLoadingCerts:
        return Error("Cannot load the trusted certificates; check {}.", options_.ca_setting);
      case Cause::SSLConnection:
        return Error("{} did not complete a TLS handshake; check the scheme and port in {}.",
                     subject_, options_.url_setting);
      case Cause::InvalidHeaders:
        return Error("The credentials for {} hold a line break or control character; retype them.",
                     options_.peer);
      default: break;
    }
    if (outcome.response.status != 0) {
      return Error("{} cut its reply off; try again, and check its log and any proxy before it.",
                   subject_);
    }
    return Error("{} closed the connection without an HTTP reply; check its log, and {}.", subject_,
                 options_.url_setting);
  }

  std::unique_ptr<Connection> take() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return std::make_unique<Connection>(options_);
    }
    auto connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  void give_back(std::unique_ptr<Connection> connection) {
    const std::lock_guard lock(mutex_);
    if (idle_.size() < kMaxIdleConnections) idle_.push_back(std::move(connection));
  }

  const HttpClientOptions options_;
  const std::string subject_;
  std::atomic<Deadline::Clock::time_point> quiet_until_{};
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;  // guarded by mutex_
};

HttpClient::HttpClient(HttpClientOptions options)
    : pool_(std::make_unique<Pool>(std::move(options))) {}

HttpClient::~HttpClient() = default;

HttpResponse HttpClient::send(const HttpRequest& request, const Deadline& deadline) {
  return pool_->send(request, deadline);
}

Url Url::parse(std::string_view text) {
  if (std::ranges::any_of(text, [](char c) { return is_ascii(c) && c <= ' '; })) {
    throw BadValue("must not hold spaces");
  }
  const size_t scheme_end = text.find("://");
  const std::string scheme = ascii_lower(text.substr(0, scheme_end));
  if (scheme_end == std::string_view::npos || (scheme != "http" && scheme != "https")) {
    throw BadValue("must start with http:// or https://");
  }
  text.remove_prefix(scheme_end + 3);
  Url url;
  url.fragment = cut_from(text, '#');
  url.query = cut_from(text, '?');
  url.path += cut_from(text, '/');
  check_authority(text);
  url.origin = scheme + "://" + std::string(text);
  return url;
}

std::string percent_encode(std::string_view text) {
  return httplib::encode_uri_component(std::string(text));
}

std::string percent_decode(std::string_view text) {
  return httplib::decode_uri_component(std::string(text));
}

}  // namespace erp_bridge
