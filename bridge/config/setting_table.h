#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backends/common/json_reader.h"
#include "bridge/config/settings.h"

namespace erp_bridge {

struct SettingText;

// One setting with its type erased.
struct Setting {
  std::string key;       // max_rows
  std::string variable;  // MAX_ROWS
  std::string flag;      // --max-rows; empty for a secret, since other users can see flags
  std::string_view description;
  bool is_switch = false;
  bool is_list = false;
  std::function<void(Settings&, const SettingText&)> assign;  // throws BadValue
  std::function<std::string(const Settings&)> show;           // empty when not set
};

const std::vector<Setting>& setting_table();

// A setting that is a struct, or a list or map of them. Only YAML can give it.
struct StructuredSetting {
  std::string key;
  std::string_view description;
  std::function<void(Settings&, JsonView)> assign;  // throws BadValue
};

const std::vector<StructuredSetting>& structured_settings();

std::vector<Secret> secrets_in(const Settings& settings);

}  // namespace erp_bridge
