#include <algorithm>

#include "backends/common/files.h"
#include "backends/common/text.h"
#include "bridge/cli/client_config.h"
#include "bridge/cli/commands.h"
#include "bridge/config/setting_table.h"

namespace erp_bridge::cli {
namespace {

constexpr size_t kMaxConfigBytes = 256 << 20;

Client find_client(std::string_view name, const SettingSources& sources) {
  const auto plain = [](std::string_view text) {
    std::string letters = ascii_lower(text);
    std::erase_if(letters, [](char c) { return !is_letter(c); });
    return letters;
  };
  std::vector<std::string> names;
  for (const Client& client : known_clients(sources.environment)) {
    if (plain(client.name) == plain(name)) return client;
    names.push_back(client.name);
  }
  throw Error("There is no client '{}'; choose from {}.", excerpt(name), join(names));
}

// The flag as it must read from another folder.
std::string portable_flag(const Setting& setting, const std::string& typed,
                          const Settings& settings) {
  const std::string shown = setting.show(settings);
  // Such a URL is shown without its query, where a key may stand, and without its fragment.
  const bool is_web_address = shown.starts_with("http://") || shown.starts_with("https://");
  if (shown.find(kHiddenSecret) != std::string::npos ||
      (is_web_address && typed.find('?') != std::string::npos)) {
    throw Error(
        "{} may hold a secret, which is not copied to an assistant's settings; put it in .env as "
        "{}.",
        setting.flag, setting.variable);
  }
  if (setting.is_switch && shown == "true") return setting.flag;
  return setting.flag + "=" + (is_web_address ? typed : shown);
}

// What makes the installed program find the settings that this one has, and no others: an editor
// starts it in whichever project is open, and that may have a .env of its own.
std::vector<std::string> arguments_for(const Configuration& configuration,
                                       const SettingSources& sources) {
  std::vector<std::string> arguments = {
      "--config", configuration.files.empty() ? "/dev/null" : configuration.files.front()};
  for (const Setting& setting : setting_table()) {
    if (setting.key == "transport") {
      // Should these files come to serve a team as well, the assistant still needs stdio.
      arguments.emplace_back("--transport=stdio");
    } else if (const auto typed = sources.flags.find(setting.key);
               typed != sources.flags.end() && !trim(typed->second).empty()) {
      arguments.push_back(portable_flag(setting, typed->second, configuration.settings));
    } else if (const auto set = sources.environment.find(setting.variable);
               set != sources.environment.end() && !trim(set->second).empty()) {
      fmt::print(stderr,
                 "{} is set in this shell, where an assistant will not see it; put it in .env.\n",
                 setting.variable);
    }
  }
  return arguments;
}

}  // namespace

int install(const Configuration& configuration, const SettingSources& sources,
            const InstallOptions& options) {
  const Client client = find_client(options.client, sources);
  if (trim(options.name).empty()) throw Error("--name must not be blank.");
  const ServerEntry entry{options.name, std::filesystem::read_symlink("/proc/self/exe"),
                          arguments_for(configuration, sources)};
  if (options.print) {
    fmt::print(stderr, "For {}:\n", client.file.string());
    fmt::print("{}", with_entry(client, "", entry));
    return 0;
  }
  const std::string before =
      std::filesystem::exists(client.file) ? read_file(client.file, kMaxConfigBytes) : "";
  const std::string after = with_entry(client, before, entry);
  if (after == before) {
    fmt::print("{} has this entry already, in {}.\n", client.title, client.file.string());
    return 0;
  }
  const auto backup = replace_file(client.file, after);
  fmt::print("Added '{}' to {}. Restart {} to use it.\n", entry.name, client.file.string(),
             client.title);
  if (backup) fmt::print("The earlier file is kept as {}.\n", backup->string());
  return 0;
}

}  // namespace erp_bridge::cli
