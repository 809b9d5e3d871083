#include "bridge/http/team_server.h"

#include "backends/common/text.h"
#include "bridge/mcp/http_transport.h"
#include "bridge/mcp/methods.h"
#include "bridge/version.h"

namespace erp_bridge::http {
namespace {

Response only(std::string_view method) {
  Response response = refusal(405, "method_not_allowed", fmt::format("Use {} here.", method));
  response.headers = {{"Allow", std::string(method)}};
  return response;
}

Response preflight() {
  return {.status = 204,
          .headers = {{"Access-Control-Allow-Methods", "GET, POST, DELETE"},
                      {"Access-Control-Allow-Headers", "Authorization, *"},
                      {"Access-Control-Max-Age", "3600"}}};
}

bool is_json(std::string_view content_type) {
  return equal_ignoring_case(trim(content_type.substr(0, content_type.find(';'))),
                             "application/json");
}

// A call is a request for one tool, resource or prompt: what the audit log records.
bool is_call(const mcp::Request& request) {
  const mcp::Method* method = request.fault ? nullptr : mcp::find_method(request);
  return method != nullptr && !method->subject.empty();
}

}  // namespace

TeamServer::TeamServer(Pipeline& pipeline, TeamOptions options)
    : pipeline_(pipeline),
      dispatcher_(pipeline),
      gate_(pipeline, std::move(options.gate)),
      calls_per_minute_(options.calls_per_minute),
      calls_(calls_per_minute_),
      other_requests_(calls_per_minute_) {}

Response TeamServer::answer(const Request& request) { return finish(request, route(request)); }

std::optional<Response> TeamServer::screen(const Request& request) {
  if (auto refused = gate_.check_address(request)) return finish(request, std::move(*refused));
  Gate::Verdict verdict = gate_.sign_in(request);
  if (auto* refused = std::get_if<Response>(&verdict)) return finish(request, std::move(*refused));
  return std::nullopt;
}

Response TeamServer::route(const Request& request) {
  const std::string_view path = request.path;
  const bool reads = request.method == "GET" || request.method == "HEAD";
  // A load balancer asks by IP address, which need not be an allowed host.
  if (path == "/healthz") return reads ? Response{.body = R"({"status":"ok"})"} : only("GET");
  if (auto refused = gate_.check_address(request)) return std::move(*refused);
  if (request.method == "OPTIONS") return preflight();
  if (auto metadata = gate_.metadata_at(path)) return reads ? std::move(*metadata) : only("GET");

  const bool is_mcp = path == "/mcp" || path == "/mcp/";
  if (!is_mcp && path != "/metrics") return refusal(404, "not_found", "MCP is served at /mcp.");
  Gate::Verdict verdict = gate_.sign_in(request);
  if (auto* refused = std::get_if<Response>(&verdict)) return std::move(*refused);
  if (is_mcp) return answer_mcp(request, std::get<Caller>(verdict));
  return reads ? Response{200, metrics(), "text/plain; version=0.0.4"} : only("GET");
}

Response TeamServer::answer_mcp(const Request& request, const Caller& caller) {
  if (request.method != "POST") return only("POST");
  if (!is_json(request.header("Content-Type").value_or(""))) {
    return refusal(415, "unsupported_media_type", "Send Content-Type: application/json.");
  }
  const mcp::Message message = mcp::read_post(request);
  if (auto refused = limit_rate(message, caller)) return std::move(*refused);
  mcp::HttpReply reply = mcp::answer_post(dispatcher_, message, caller, request.hung_up);
  if (reply.missing_scope) gate_.ask_for_scope(reply.response, caller, *reply.missing_scope);
  return std::move(reply.response);
}

std::optional<Response> TeamServer::limit_rate(const mcp::Message& message, const Caller& caller) {
  const int64_t calls = std::ranges::count_if(message.requests, is_call);
  auto wait = other_requests_.admit(caller.name, std::ssize(message.requests) - calls);
  if (!wait) wait = calls_.admit(caller.name, calls);
  if (!wait) return std::nullopt;

  const std::string why =
      fmt::format("RATE_LIMIT allows {} calls a minute; try again in {} s, or raise it.",
                  calls_per_minute_, wait->count());
  for (const mcp::Request& request : message.requests) {
    if (!is_call(request) || recorded_refusals_.admit(caller.name).has_value()) continue;
    const JsonView params = request.params;
    if (request.method == "tools/call") {
      pipeline_.record_refusal(caller.name, params["name"].string_or_empty(), params["arguments"],
                               why);
    } else {
      pipeline_.record_refusal(caller.name, request.method, {}, why);
    }
  }
  Response response = refusal(429, "rate_limited", why);
  response.headers = {{"Retry-After", std::to_string(wait->count())}};
  return response;
}

Response TeamServer::finish(const Request& request, Response response) {
  responses_by_status_.at(static_cast<size_t>(response.status))++;
  if (const auto origin = request.header("Origin"); origin && gate_.allows_origin(*origin)) {
    response.headers.emplace_back("Access-Control-Allow-Origin", *origin);
    response.headers.emplace_back("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After");
    response.headers.emplace_back("Vary", "Origin");
  }
  return response;
}

std::string TeamServer::metrics() const {
  constexpr std::string_view kBuild = "erp_bridge_build_info";
  constexpr std::string_view kResponses = "erp_bridge_http_responses_total";
  std::string text = metric_heading(kBuild, "gauge", "The version that is running.");
  text += fmt::format("{}{{version=\"{}\"}} 1\n", kBuild, kVersion);
  text += metric_heading(kResponses, "counter", "Responses, by HTTP status.");
  for (size_t status = 0; status < responses_by_status_.size(); ++status) {
    if (const uint64_t count = responses_by_status_[status]) {
      text += fmt::format("{}{{code=\"{}\"}} {}\n", kResponses, status, count);
    }
  }
  return text + pipeline_.metrics().text();
}

}  // namespace erp_bridge::http
