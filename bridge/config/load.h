#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bridge/config/settings.h"

namespace erp_bridge {

struct SettingSources {
  std::filesystem::path working_dir;
  std::optional<std::filesystem::path> config_file;
  std::map<std::string, std::string> environment;  // by variable
  std::map<std::string, std::string> flags;        // by key
};

struct Configuration {
  Settings settings;
  std::map<std::string, std::string> origins;  // by key, of those that were given
  std::vector<std::filesystem::path> files;    // that were read
  std::vector<std::string> warnings;
};

std::map<std::string, std::string> process_environment();

// defaults < YAML < .env < environment < flags. An empty value counts as not given.
// Throws Error, saying where the fault stands.
Configuration load_configuration(const SettingSources& sources);

}  // namespace erp_bridge
