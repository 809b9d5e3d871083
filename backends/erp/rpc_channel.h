#pragma once

#include <string>
#include <string_view>

#include "backends/common/http_client.h"
#include "backends/common/json_reader.h"
#include "backends/erp/allowlist.h"
#include "backends/erp/connection.h"

namespace erp_bridge::erp {

struct RpcRequest {
  std::string_view method;  // as on the allowlist
  std::string target;
  std::string body;
  HttpHeaders headers;
  bool repeatable = true;
};

// The only way from a dialect to the network. Safe from many threads.
class RpcChannel {
 public:
  explicit RpcChannel(Connection connection);

  const Connection& connection() const { return connection_; }

  // Throws Refusal, with nothing sent, unless `allowed` lists the method. Throws Error if no
  // complete reply comes. A write is sent once, whatever the request says.
  HttpResponse post(const Allowlist& allowed, RpcRequest request, const Deadline& deadline);

  // Asks, without credentials, what kind of server this is. Empty unless the reply is JSON; throws
  // only when the server cannot be asked at present.
  JsonDocument probe(const Allowlist& allowed, RpcRequest request, const Deadline& deadline);

  // The body, whatever the status, if it is JSON. Otherwise throws Error.
  JsonDocument json_of(const HttpResponse& response) const;

  // Explains a reply that the dialect has no use for.
  Error unusable(const HttpResponse& response) const;

  // The ERP's own words, made fit for a message: one line, with no traceback, secret or contact
  // details.
  std::string quote(std::string_view text) const;

 private:
  Connection connection_;
  HttpClient http_;
};

// Makes `%`, `_` and `\` literal in a LIKE pattern.
std::string escape_like(std::string_view text);

// Never fails: bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json);

}  // namespace erp_bridge::erp
