#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backends/common/deadline.h"

namespace erp_bridge {

struct Url {
  std::string origin;  // https://erp.example.com:8443
  std::string path = "/";
  std::string query;     // without the '?'
  std::string fragment;  // without the '#'

  // Throws BadValue, whose text completes a sentence about the URL and does not quote it.
  static Url parse(std::string_view text);

  // For messages: a query may hold a key.
  std::string shown() const { return origin + (path == "/" ? "" : path); }
};

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

struct HttpRequest {
  std::string method = "POST";
  std::string target;  // path and query, already percent-encoded
  HttpHeaders headers;
  std::string body;
  // Whether sending it twice does no harm. Such a request is tried again, with back-off, on 429
  // and 502 to 504; any other is sent once.
  bool repeatable = false;
};

struct HttpResponse {
  int status = 0;
  std::string body;
  std::string location;
  std::optional<std::chrono::seconds> retry_after;

  bool is_temporary_failure() const { return status == 429 || (status >= 502 && status <= 504); }
};

struct HttpClientOptions {
  std::string origin;
  // For messages: who is at the other end ("the ERP"), and the settings that govern it.
  std::string peer = "the server";
  std::string url_setting;
  std::string ca_setting;
  // Trusted instead of the system's certificates.
  std::filesystem::path ca_file;
  size_t max_reply_bytes = 32 << 20;
};

// Talks to one origin over a pool of kept-alive connections, from any number of threads.
// Verifies TLS, follows no redirect, and connects only when it has something to send.
class HttpClient {
 public:
  explicit HttpClient(HttpClientOptions options);
  ~HttpClient();

  // Any complete reply is returned, whatever its status. Otherwise throws Error.
  HttpResponse send(const HttpRequest& request, const Deadline& deadline);

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

// Encodes text as one path segment or query value.
std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

}  // namespace erp_bridge
