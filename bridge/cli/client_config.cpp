#include "bridge/cli/client_config.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "backends/common/date.h"
#include "backends/common/files.h"
#include "backends/common/json_reader.h"
#include "backends/common/text.h"
#include "bridge/config/setting_value.h"

namespace erp_bridge::cli {

namespace fs = std::filesystem;

std::vector<Client> known_clients(const std::map<std::string, std::string>& environment) {
  const fs::path home = home_folder();
  const auto folder = [&](const char* variable, const fs::path& otherwise) {
    const auto found = environment.find(variable);
    return found != environment.end() && found->second.starts_with('/') ? fs::path(found->second)
                                                                        : otherwise;
  };
  const fs::path config = folder("XDG_CONFIG_HOME", home / ".config");
  return {
      {"claude-desktop", "Claude Desktop", config / "Claude/claude_desktop_config.json",
       "mcpServers"},
      {"claude-code", "Claude Code", folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",
       "mcpServers", true},
      {"cursor", "Cursor", home / ".cursor/mcp.json", "mcpServers"},
      {"vscode", "VS Code", config / "Code/User/mcp.json", "servers", true},
  };
}

std::string with_entry(const Client& client, std::string_view text, const ServerEntry& entry) {
  using Ordered = nlohmann::ordered_json;
  const auto left_alone = [&](std::string_view fault) {
    return Error("{} {}, so it was left alone; add the entry by hand, from `install {} --print`.",
                 client.file.string(), fault, client.name);
  };
  if (trim(text).empty()) text = "{}";
  try {
    JsonDocument::parse(text, {.depth = 200, .values = SIZE_MAX});
  } catch (const BadValue& error) {
    const bool has_comments = !Ordered::accept(text) && Ordered::accept(text, true);
    throw left_alone(has_comments ? "has comments, which would be lost" : error.what());
  }
  Ordered config = Ordered::parse(text);
  const auto member = [&](Ordered& parent, const std::string& key) -> Ordered& {
    if (!parent.is_object() && !parent.is_null()) throw left_alone("has an unexpected shape");
    return parent[key];
  };
  Ordered& ours = member(member(config, client.servers_key), entry.name);
  if (ours.contains("url")) ours = nullptr;  // a remote server's keys do not fit a program
  if (client.names_transport) member(ours, "type") = "stdio";
  member(ours, "command") = entry.command.string();
  member(ours, "args") = entry.arguments;
  return config.dump(2) + '\n';
}

std::optional<fs::path> replace_file(const fs::path& file, std::string_view text) {
  const fs::path target = fs::weakly_canonical(file);
  if (fs::is_symlink(target)) {
    throw Error("{} is a link to a file that is missing; restore that, or remove the link.",
                target.string());
  }
  create_private_directories(target.parent_path());
  struct stat before{};
  std::optional<fs::path> backup;
  if (::stat(target.c_str(), &before) == 0) {
    backup = target.string() + ".backup-" + replace_all(timestamp_now(), ":", "");
    if (std::error_code failure; !fs::copy_file(target, *backup, failure)) {
      if (failure != std::errc::file_exists) ::unlink(backup->c_str());
      throw Error("Cannot back up {}, which is unchanged: {}.", target.string(), failure.message());
    }
  }
  std::string temporary = target.string() + ".XXXXXX";
  const Descriptor output(::mkstemp(temporary.data()));
  const bool replaced =
      output && ::write(output.get(), text.data(), text.size()) == std::ssize(text) &&
      (!backup || (::fchown(output.get(), before.st_uid, before.st_gid) == 0 &&
                   ::fchmod(output.get(), before.st_mode & ALLPERMS) == 0)) &&
      ::fsync(output.get()) == 0 && ::rename(temporary.c_str(), target.c_str()) == 0;
  if (replaced) return backup;
  const std::string cause = last_system_error();
  ::unlink(temporary.c_str());
  throw Error("Cannot write {}, which is unchanged: {}.", target.string(), cause);
}

}  // namespace erp_bridge::cli
