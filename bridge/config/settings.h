#pragma once

#include "bridge/config/erp_settings.h"
#include "bridge/config/general_settings.h"

namespace erp_bridge {

// Every setting. Each is declared once, in its group's `fields()`; its YAML key, variable, flag,
// line in `doctor` and row in the reference follow from that.
struct Settings : GeneralSettings, ErpSettings {
  static void fields(auto&& field) {
    GeneralSettings::fields(field);
    ErpSettings::fields(field);
  }

  bool has_source_besides_erp() const { return false; }
};

}  // namespace erp_bridge
