#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bridge/access/rate_limit.h"
#include "bridge/http/gate.h"
#include "bridge/mcp/dispatcher.h"
#include "bridge/tools/pipeline.h"

namespace erp_bridge::http {

struct TeamOptions {
  GateOptions gate;
  int64_t calls_per_minute = 0;
};

// All that the bridge answers over HTTP. Nothing of one request is kept for the next, but counts.
class TeamServer {
 public:
  // Throws Error for faulty settings.
  TeamServer(Pipeline& pipeline, TeamOptions options);

  const Gate& gate() const { return gate_; }

  Response answer(const Request& request);

  // For ServerOptions::screen.
  std::optional<Response> screen(const Request& request);

 private:
  Response route(const Request& request);
  Response answer_mcp(const Request& request, const Caller& caller);
  std::optional<Response> limit_rate(const mcp::Message& message, const Caller& caller);
  Response finish(const Request& request, Response response);
  std::string metrics() const;

  Pipeline& pipeline_;
  const mcp::Dispatcher dispatcher_;
  Gate gate_;
  const int64_t calls_per_minute_;
  // Apart, so that a client's handshakes and lists do not use up its calls.
  RateLimit calls_;
  RateLimit other_requests_;
  RateLimit recorded_refusals_{Gate::kRecordedRefusalsPerMinute};
  std::array<std::atomic<uint64_t>, 600> responses_by_status_{};
};

}  // namespace erp_bridge::http
