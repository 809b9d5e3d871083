#include "bridge/mcp/dispatcher.h"

#include "backends/common/log.h"
#include "backends/common/text.h"
#include "bridge/mcp/methods.h"

namespace erp_bridge::mcp {
namespace {

JsonWriter begin_response(const Request& request) {
  JsonWriter out;
  out.begin_object().key("jsonrpc").string("2.0").key("id").raw(request.id);
  return out;
}

Reply failure(const Request& request, const Fault& fault) {
  JsonWriter out = begin_response(request);
  out.key("error").begin_object().key("code").integer(static_cast<int>(fault.code));
  out.key("message").string(fault.message);
  if (!fault.data.empty()) out.key("data").raw(fault.data);
  return {.response = out.end_object().end_object().take(), .error = fault.code};
}

void write_modern_members(JsonWriter& out, const Method& method, const Request& request) {
  out.key("resultType").string("complete");
  if (method.cacheable) out.key("ttlMs").integer(0).key("cacheScope").string("private");
  write_server_info(out.key("_meta").begin_object().key("io.modelcontextprotocol/serverInfo"));
  if (method.subscribes) out.key(kSubscriptionIdKey).raw(request.id);
  out.end_object();
}

}  // namespace

bool Dispatcher::may_block(const Request& request) {
  const Method* method = request.fault ? nullptr : find_method(request);
  return method != nullptr && method->may_block;
}

Reply Dispatcher::answer(const Request& request, const Caller& caller, std::stop_token stop) const {
  if (request.fault) return failure(request, *request.fault);
  const Method* method = find_method(request);
  if (method == nullptr) {
    return failure(request, {ErrorCode::kMethodNotFound,
                             fmt::format("Method not found: {}", excerpt(request.method))});
  }
  try {
    JsonWriter out = begin_response(request);
    Exchange exchange{service_, request, caller, std::move(stop), out.key("result").begin_object()};
    method->run(exchange);
    if (request.revision == kModern) write_modern_members(out, *method, request);
    return {.response = out.end_object().end_object().take(),
            .notification = std::move(exchange.notification)};
  } catch (const Fault& fault) {
    return failure(request, fault);
  } catch (const MissingScope& missing) {
    Reply reply = failure(request, {ErrorCode::kInvalidRequest, missing.what()});
    reply.missing_scope = missing.scope;
    return reply;
  } catch (const Refusal& refusal) {
    return failure(request, {ErrorCode::kInvalidParams, refusal.what()});
  } catch (const Error& error) {
    return failure(request, {ErrorCode::kInternal, error.what()});
  } catch (const std::exception& error) {
    log::error(fmt::format("{} failed: {}", method->name, error.what()));
    return failure(request, {ErrorCode::kInternal, "Internal error; the server's log has more."});
  }
}

}  // namespace erp_bridge::mcp
