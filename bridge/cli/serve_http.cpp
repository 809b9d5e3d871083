#include <sys/resource.h>

#include "backends/common/log.h"
#include "bridge/cli/commands.h"
#include "bridge/cli/stop_signals.h"
#include "bridge/http/configure.h"
#include "bridge/tools/catalog.h"

namespace erp_bridge::cli {
namespace {

// With the usual 1,024, connections could leave no descriptor for the sources or the audit log.
void allow_more_open_files() {
  constexpr rlim_t kEnough = 8192;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= kEnough) return;
  limit.rlim_cur = std::min(limit.rlim_max, kEnough);
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

int serve_http(const Settings& settings) {
  const StopSignals stop_signals;
  allow_more_open_files();
  Pipeline pipeline(configured_families(settings), pipeline_options(settings));
  http::TeamServer team(pipeline, http::team_options(settings));
  for (const std::string& warning : http::team_warnings(settings, pipeline)) log::warning(warning);

  http::ServerOptions options = http::server_options(settings);
  options.screen = std::bind_front(&http::TeamServer::screen, &team);
  const http::Server server(options, std::bind_front(&http::TeamServer::answer, &team));
  const bool is_ipv6 = options.host.find(':') != std::string::npos;
  log::info(fmt::format("Serving MCP at {}://{}:{}/mcp{}", options.tls ? "https" : "http",
                        is_ipv6 ? "[" + options.host + "]" : options.host, server.port(),
                        team.gate().credentials().has_credentials() ? "" : " with no sign-in"));
  stop_signals.wait();
  log::info("Stopping once the calls under way are answered.");
  return 0;
}

}  // namespace erp_bridge::cli
