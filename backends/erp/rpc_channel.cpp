#include "backends/erp/rpc_channel.h"

#include "backends/common/text.h"
#include "backends/privacy/free_text.h"

namespace erp_bridge::erp {
namespace {

constexpr JsonLimits kReplyLimits{.depth = 64, .values = 2'000'000};

bool looks_like_html(std::string_view body) { return trim(body).starts_with('<'); }

}  // namespace

RpcChannel::RpcChannel(Connection connection)
    : connection_(std::move(connection)),
      http_({.origin = connection_.url.origin,
             .peer = "the ERP",
             .url_setting = "BACKEND_URL",
             .ca_setting = "BACKEND_CA_FILE",
             .ca_file = connection_.ca_file}) {}

HttpResponse RpcChannel::post(const Allowlist& allowed, RpcRequest request,
                              const Deadline& deadline) {
  allowed.require(request.method);
  request.headers.emplace_back("Content-Type", "application/json");
  request.headers.emplace_back("Accept", "application/json");
  const bool is_write = allowed.is_write(request.method);
  HttpResponse response = http_.send({.target = std::move(request.target),
                                      .headers = std::move(request.headers),
                                      .body = std::move(request.body),
                                      .repeatable = request.repeatable && !is_write},
                                     deadline);
  if (is_write && response.status == 429) throw Refusal("{}", unusable(response).what());
  return response;
}

JsonDocument RpcChannel::probe(const Allowlist& allowed, RpcRequest request,
                               const Deadline& deadline) {
  const HttpResponse response = post(allowed, std::move(request), deadline);
  if (response.is_temporary_failure()) throw unusable(response);
  return JsonDocument::try_parse(response.body).value_or(JsonDocument());
}

JsonDocument RpcChannel::json_of(const HttpResponse& response) const {
  if (response.is_temporary_failure()) throw unusable(response);
  try {
    return JsonDocument::parse(response.body, kReplyLimits);
  } catch (const BadValue& error) {
    if (response.status != 200 || looks_like_html(response.body)) throw unusable(response);
    throw Error(
        "The reply from the ERP at {} {}; try again, and check BACKEND_URL and the ERP's "
        "log.",
        connection_.url.shown(), error.what());
  }
}

Error RpcChannel::unusable(const HttpResponse& response) const {
  const std::string subject = "The ERP at " + connection_.url.shown();
  const int status = response.status;
  if (status == 429) {
    return Error("{} is limiting requests (HTTP 429); wait a little and try again.", subject);
  }
  if (response.is_temporary_failure()) {
    return Error(
        "{} is unavailable (HTTP {}); try again shortly, and check that it is running "
        "behind its proxy.",
        subject, status);
  }
  if (status >= 300 && status < 400) {
    const std::string_view location = response.location;
    return Error(
        "{} redirects to {} (HTTP {}), which is not followed; set BACKEND_URL to the "
        "ERP's final address.",
        subject, quote(location.substr(0, location.find_first_of("?#"))), status);
  }
  if (status == 401 || status == 403) {
    return Error(
        "{} refused access (HTTP {}); check BACKEND_API_KEY, or BACKEND_USERNAME and "
        "BACKEND_PASSWORD, and any proxy before it.",
        subject, status);
  }
  return Error("{} answered with {} (HTTP {}) instead of a JSON-RPC result; check {}.", subject,
               looks_like_html(response.body) ? "an HTML page" : "something else", status,
               status >= 500 ? "its log, and BACKEND_URL" : "BACKEND_URL and BACKEND_KIND");
}

std::string RpcChannel::quote(std::string_view text) const {
  constexpr size_t kLongestQuote = 200;
  std::string safe = hide_secrets(text, {connection_.api_key, connection_.password});
  safe = trim(safe.substr(0, safe.find("Traceback")));
  safe.resize(std::min(safe.size(), safe.find('\n')));
  privacy::mask_free_text(safe);
  if (safe.ends_with('.')) safe.pop_back();
  return safe.empty() ? "no reason given" : excerpt(safe, kLongestQuote);
}

std::string escape_like(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '%' || c == '_' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string to_text(const Json& json) { return JsonView(json).dump(); }

}  // namespace erp_bridge::erp
