#include "backends/common/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace erp_bridge::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance("erp-bridge", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return instance;
}

}  // namespace

void info(std::string_view message) { logger().log(spdlog::level::info, message); }
void warning(std::string_view message) { logger().log(spdlog::level::warn, message); }
void error(std::string_view message) { logger().log(spdlog::level::err, message); }

}  // namespace erp_bridge::log
