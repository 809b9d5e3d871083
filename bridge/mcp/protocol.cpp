#include "bridge/mcp/protocol.h"

#include <algorithm>

#include "backends/common/json_writer.h"
#include "backends/common/text.h"

namespace erp_bridge::mcp {
namespace {

constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view kUnreadableId = "null";

Request malformed(std::string_view id, ErrorCode code, std::string message) {
  return {.id = std::string(id), .fault = Fault{code, std::move(message)}};
}

Message refused(std::string_view id, ErrorCode code, std::string message) {
  return {.requests = {malformed(id, code, std::move(message))}};
}

std::string salvage_id(std::string_view text) {
  constexpr size_t kSearched = 256 << 10;  // the parser copies a token several times over
  return salvage_member(text.substr(0, kSearched), "id").value_or(std::string(kUnreadableId));
}

bool is_valid_id(JsonView id) { return id.is_string() || id.is_integer(); }

Revision negotiate(std::string_view wanted) {
  return std::min(find_revision(wanted).value_or(kNewestHandshake), kNewestHandshake);
}

std::optional<Request> parse_request(JsonView json, std::optional<Revision> settled) {
  const JsonView id = json["id"];
  const JsonView params = json["params"];
  const auto invalid = [&](std::string message) {
    return malformed(is_valid_id(id) ? id.dump() : kUnreadableId, ErrorCode::kInvalidRequest,
                     std::move(message));
  };
  if (json["jsonrpc"].string_or_empty() != "2.0") {
    return invalid(R"(A message must be an object with "jsonrpc":"2.0".)");
  }
  if (!json["method"].exists() && (json["result"].exists() || json["error"].exists())) {
    return std::nullopt;
  }
  if (!json["method"].is_string()) return invalid("'method' must be a string.");
  if (id.exists() && !is_valid_id(id)) return invalid("'id' must be a string or an integer.");

  Request request{.id = id.exists() ? id.dump() : "",
                  .method = std::string(json["method"].string()),
                  .params = params,
                  .revision = settled.value_or(kNewestHandshake)};
  if (!params.is_null() && !params.is_object()) {
    request.fault = Fault{ErrorCode::kInvalidParams, "'params' must be an object."};
  } else if (params["_meta"][kVersionKey].exists() || request.method == "server/discover") {
    request.revision = kModern;
    request.fault = check_modern_meta(params["_meta"]);
  } else if (request.is_handshake()) {
    request.revision = negotiate(params["protocolVersion"].string_or_empty());
  }
  return request;
}

Message parse_batch(const JsonDocument& document, std::optional<Revision> settled) {
  const auto invalid = [](std::string message) {
    return refused(kUnreadableId, ErrorCode::kInvalidRequest, std::move(message));
  };
  constexpr Revision kHasBatches = Revision::k2025_03_26;
  const std::string no_batches =
      fmt::format("Batches exist only in protocol version {}.", name_of(kHasBatches));
  if (settled && *settled != kHasBatches) return invalid(no_batches);
  const JsonView batch = document.root();
  if (batch.size() == 0 || batch.size() > kMaxBatchSize) {
    return invalid(fmt::format("A batch must hold 1 to {} messages.", kMaxBatchSize));
  }
  Message message{.document = document, .is_batch = true};
  for (const JsonView json : batch.elements()) {
    std::optional<Request> request = parse_request(json, kHasBatches);
    if (!request) continue;
    if (request->revision == kModern) return invalid(no_batches);
    if (request->is_handshake()) return invalid("'initialize' cannot be part of a batch.");
    message.requests.push_back(std::move(*request));
  }
  return message;
}

}  // namespace

std::optional<Revision> find_revision(std::string_view name) {
  constexpr auto kNames = enum_names(Revision{});
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Revision>(found - kNames.begin());
}

Fault unsupported_version(std::string_view requested) {
  JsonWriter data;
  data.begin_object().key("supported").begin_array().string(name_of(kModern)).end_array();
  data.key("requested").string(excerpt(requested)).end_object();
  return {ErrorCode::kUnsupportedVersion,
          fmt::format("Unsupported protocol version {}.", excerpt(requested)), data.take()};
}

std::optional<Fault> check_modern_meta(JsonView meta) {
  if (!meta[kVersionKey].is_string() || !meta[kCapabilitiesKey].is_object()) {
    return Fault{ErrorCode::kInvalidParams,
                 fmt::format("_meta needs the text '{}' and the object '{}'.", kVersionKey,
                             kCapabilitiesKey)};
  }
  if (meta[kVersionKey].string() == name_of(kModern)) return std::nullopt;
  return unsupported_version(meta[kVersionKey].string());
}

Message parse_message(std::string_view text, std::optional<Revision> settled) {
  Message message;
  try {
    message.document = JsonDocument::parse(text);
  } catch (const BadValue& error) {
    return refused(salvage_id(text), ErrorCode::kParse,
                   fmt::format("The message {}.", error.what()));
  }
  if (message.document.root().is_array()) return parse_batch(message.document, settled);
  if (auto request = parse_request(message.document.root(), settled)) {
    message.requests.push_back(std::move(*request));
  }
  return message;
}

Message oversized_message(std::string_view start) {
  return refused(salvage_id(start), ErrorCode::kInvalidRequest,
                 fmt::format("The message is larger than {} MiB.", kMaxMessageBytes >> 20));
}

std::optional<std::string> cancelled_id(const Request& notification) {
  const JsonView id = notification.params["requestId"];
  if (notification.method != "notifications/cancelled" || !is_valid_id(id)) return std::nullopt;
  return id.dump();
}

}  // namespace erp_bridge::mcp
