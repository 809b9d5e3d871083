#pragma once

#include <functional>
#include <string>
#include <vector>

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

std::vector<Secret> secrets_in(const Settings& settings);

}  // namespace erp_bridge
