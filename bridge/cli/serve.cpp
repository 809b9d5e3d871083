#include <unistd.h>

#include "bridge/cli/commands.h"
#include "bridge/cli/stop_signals.h"
#include "bridge/mcp/stdio_transport.h"
#include "bridge/tools/catalog.h"

namespace erp_bridge::cli {

int serve(const Settings& settings) {
  if (::isatty(STDIN_FILENO) != 0) {
    fmt::print(stderr,
               "erp-bridge is serving MCP on stdio, and waits for an assistant to speak. Ctrl-D "
               "ends it.\nTo try it by hand, run the same command with one of these added:\n"
               "  call                               lists the tools\n"
               "  call list_invoices overdue=true    calls one\n"
               "  doctor                             checks the settings and sources\n");
  }
  Pipeline pipeline(configured_families(settings), pipeline_options(settings));
  const std::stop_source interrupt;
  const BeforeStopping record_open_calls([&] { interrupt.request_stop(); });
  mcp::serve_stdio(mcp::Dispatcher(pipeline), local_caller(), {.interrupt = interrupt.get_token()});
  return 0;
}

}  // namespace erp_bridge::cli
