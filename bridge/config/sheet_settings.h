#pragma once

namespace erp_bridge {

struct SheetSettings {
  bool has_sheet_source() const { return false; }

  static void fields(auto&& /*field*/) {}
};

}  // namespace erp_bridge
