#include "bridge/cli/unexpected.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/common/text.h"
#include "bridge/config/setting_table.h"

namespace erp_bridge::cli {
namespace {

std::string explain_flag(std::string_view flag, const Expected& expected) {
  const std::string_view name = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
  std::vector<std::string_view> known;
  known.reserve(expected.flags.size());
  for (const std::string& each : expected.flags) known.push_back(each);
  for (const Setting& setting : setting_table()) {
    if (setting.flag.empty()) known.push_back(setting.key);
  }
  const auto meant = nearest(replace_all(name, "_", "-"), known);
  if (meant && std::ranges::count(expected.flags, *meant) == 0) {
    return fmt::format(
        "There is no {}, since other users can see a command line; set {} in .env or in the "
        "environment.",
        excerpt(flag), ascii_upper(*meant));
  }
  const std::string hint = meant ? fmt::format(" Did you mean '--{}'?", *meant) : "";
  if (expected.command == "call") {
    return fmt::format("There is no {}.{} A tool's arguments are written as name=value.",
                       excerpt(flag), hint);
  }
  return fmt::format("There is no {}.{}", excerpt(flag), meant ? hint : " --help lists the flags.");
}

}  // namespace

std::string explain_unexpected(std::string_view argument, const Expected& expected) {
  const std::string_view name = argument.substr(0, argument.find('='));
  if (name.starts_with('-')) return explain_flag(name, expected);
  if (name == "true" || name == "false") {
    return fmt::format("A switch takes its value after an equals sign: --readonly={}.", name);
  }
  if (!expected.command.empty()) {
    return fmt::format("'{}' is one argument too many; see `{} --help`.", excerpt(name),
                       expected.command);
  }
  const std::string hint = did_you_mean(name, {expected.commands.begin(), expected.commands.end()});
  return fmt::format(
      "There is no command '{}'.{} The commands are {}. With none it serves MCP, and `call TOOL` "
      "calls a tool.",
      excerpt(name), hint, join(expected.commands));
}

}  // namespace erp_bridge::cli
