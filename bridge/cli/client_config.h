#pragma once

// An assistant's own configuration file, and our entry in it.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace erp_bridge::cli {

struct Client {
  std::string name;  // as `install` takes it
  std::string title;
  std::filesystem::path file;
  std::string servers_key;
  bool names_transport = false;
};

std::vector<Client> known_clients(const std::map<std::string, std::string>& environment);

struct ServerEntry {
  std::string name;
  std::filesystem::path command;
  std::vector<std::string> arguments;
};

// The file's `text` with the entry in it, and all else as it was and in its order. An earlier
// entry of that name keeps its other keys, such as `env`, unless it was a remote server's. Throws
// Error if the text is not a JSON object that can be written back without loss.
std::string with_entry(const Client& client, std::string_view text, const ServerEntry& entry);

// Replaces the file in one step, with its permissions, through a link if it is one. Returns the
// backup, if there was a file to keep.
std::optional<std::filesystem::path> replace_file(const std::filesystem::path& file,
                                                  std::string_view text);

}  // namespace erp_bridge::cli
