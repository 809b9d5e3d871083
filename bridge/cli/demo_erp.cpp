#include <fmt/core.h>

#include "backends/erp/demo_backend.h"
#include "backends/erp/generic_server.h"
#include "bridge/cli/commands.h"
#include "bridge/cli/stop_signals.h"
#include "bridge/http/http_server.h"

namespace erp_bridge::cli {

int demo_erp(int port, int64_t invoices) {
  const StopSignals stop_signals;
  erp::DemoBackend backend(Date::today, invoices);
  const http::Server server({.port = port}, [&](const http::Request& request) -> http::Response {
    if (request.method != "POST") {
      return {405, "This is erp-bridge's demo ERP. POST JSON-RPC 2.0 to it.\n", "text/plain"};
    }
    std::string reply = erp::answer_generic_request(backend, request.body);
    return {reply.empty() ? 204 : 200, std::move(reply)};
  });
  fmt::print(stderr,
             "The demo ERP is listening on http://127.0.0.1:{0}. Ctrl-C ends it. Try:\n"
             "  erp-bridge --backend-url http://127.0.0.1:{0} call list_invoices limit=5\n",
             server.port());
  stop_signals.wait();
  return 0;
}

}  // namespace erp_bridge::cli
