#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/fields.h"
#include "backends/common/json_reader.h"

namespace erp_bridge::mcp {

// Oldest first. All but the last open with an `initialize` handshake.
enum class Revision { k2024_11_05, k2025_03_26, k2025_06_18, k2025_11_25, k2026_07_28 };

constexpr auto enum_names(Revision /*tag*/) {
  return names("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28");
}

inline constexpr Revision kModern = Revision::k2026_07_28;
inline constexpr Revision kNewestHandshake = Revision::k2025_11_25;

std::optional<Revision> find_revision(std::string_view name);

inline constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";

inline constexpr size_t kMaxMessageBytes = 4 << 20;
inline constexpr size_t kMaxBatchSize = 100;

enum class ErrorCode {
  kParse = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternal = -32603,
  kHeaderMismatch = -32020,
  kUnsupportedVersion = -32022,
};

// A JSON-RPC error.
struct Fault {
  ErrorCode code = ErrorCode::kInternal;
  std::string message;
  std::string data;  // JSON, or empty
};

Fault unsupported_version(std::string_view requested);

// What is wrong with the `_meta` of a modern request, if anything.
std::optional<Fault> check_modern_meta(JsonView meta);

// A request or a notification.
struct Request {
  std::string id;  // as JSON, so that its type is kept; empty for a notification
  std::string method;
  JsonView params;
  // The one the request names or, for `initialize`, settles; otherwise the connection's.
  Revision revision = kNewestHandshake;
  // Set when the request is malformed. It is then the answer.
  std::optional<Fault> fault;

  bool is_notification() const { return id.empty(); }
  bool is_handshake() const { return !fault && revision != kModern && method == "initialize"; }
};

// What one line or one HTTP body held. Responses from the client are dropped, since this server
// sends no requests.
struct Message {
  JsonDocument document;  // owns each request's params
  bool is_batch = false;
  std::vector<Request> requests;
};

// Never throws: whatever is wrong becomes a request with a fault. `settled` is the revision that
// the transport knows from a handshake or a header.
Message parse_message(std::string_view text, std::optional<Revision> settled);

// For a message over kMaxMessageBytes, of which only `start` was kept.
Message oversized_message(std::string_view start);

// The id of the request that this notification cancels, if it does.
std::optional<std::string> cancelled_id(const Request& notification);

}  // namespace erp_bridge::mcp
