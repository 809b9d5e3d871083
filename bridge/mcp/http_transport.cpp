#include "bridge/mcp/http_transport.h"

#include <functional>

#include "backends/common/text.h"
#include "bridge/mcp/methods.h"

namespace erp_bridge::mcp {
namespace {

constexpr std::string_view kVersionHeader = "MCP-Protocol-Version";

Fault mismatch(std::string_view header) {
  return {ErrorCode::kHeaderMismatch,
          fmt::format("The {} header is missing or differs from the body.", header)};
}

bool says(std::optional<std::string_view> header, std::string_view value) {
  if (!header) return false;
  if (!header->starts_with("=?base64?") || !header->ends_with("?=")) return header == value;
  return header == "=?base64?" + base64(value) + "?=";
}

std::optional<Fault> check_modern(const Request& request, const http::Request& post) {
  if (request.fault && request.fault->code != ErrorCode::kUnsupportedVersion) return request.fault;
  const JsonView meta = request.params["_meta"];
  if (!meta[kVersionKey].exists()) {  // only the header made it modern
    return request.method == "initialize" ? mismatch(kVersionHeader) : check_modern_meta(meta);
  }
  if (post.header(kVersionHeader) != meta[kVersionKey].string()) return mismatch(kVersionHeader);
  if (request.fault) return request.fault;
  if (post.header("Mcp-Method") != request.method) return mismatch("Mcp-Method");
  const Method* method = find_method(request);
  if (method == nullptr || method->subject.empty()) return std::nullopt;
  const JsonView subject = request.params[method->subject];
  if (subject.is_string() && !says(post.header("Mcp-Name"), subject.string())) {
    return mismatch("Mcp-Name");
  }
  return std::nullopt;
}

// To a handshake client, a status other than 200 would mean that the transport had failed.
int status_of(const Request& request, const Reply& reply) {
  if (reply.missing_scope) return 403;
  const bool modern = request.revision == kModern;
  if (!request.fault) return modern && reply.error == ErrorCode::kMethodNotFound ? 404 : 200;
  return modern || request.fault->code != ErrorCode::kInvalidParams ? 400 : 200;
}

http::Response event_stream(const Reply& reply) {
  return {.body = fmt::format("event: message\ndata: {}\n\nevent: message\ndata: {}\n\n",
                              reply.notification, reply.response),
          .content_type = "text/event-stream",
          .headers = {{"X-Accel-Buffering", "no"}}};
}

}  // namespace

Message read_post(const http::Request& post) {
  const std::optional<std::string_view> version = post.header(kVersionHeader);
  const std::optional<Revision> revision =
      version ? find_revision(*version) : Revision::k2025_03_26;
  Message message = parse_message(post.body, revision.value_or(kNewestHandshake));
  std::erase_if(message.requests, std::mem_fn(&Request::is_notification));
  for (Request& request : message.requests) {
    if (request.revision == kModern) {
      request.fault = check_modern(request, post);
    } else if (!revision && !request.fault && !request.is_handshake()) {
      request.fault = unsupported_version(*version);
    }
  }
  return message;
}

HttpReply answer_post(const Dispatcher& dispatcher, const Message& message, const Caller& caller,
                      const std::stop_token& hung_up) {
  if (message.requests.empty()) return {{.status = 202}};
  if (message.is_batch) {
    std::vector<std::string> responses;
    responses.reserve(message.requests.size());
    for (const Request& request : message.requests) {
      responses.push_back(dispatcher.answer(request, caller, {}).response);
    }
    return {{.body = "[" + join(responses, ",") + "]"}};
  }
  const Request& request = message.requests.front();
  // Only a modern client cancels by closing the connection.
  Reply reply =
      dispatcher.answer(request, caller, request.revision == kModern ? hung_up : std::stop_token());
  if (!reply.notification.empty()) return {event_stream(reply)};
  return {{status_of(request, reply), std::move(reply.response)}, reply.missing_scope};
}

}  // namespace erp_bridge::mcp
