#pragma once

namespace erp_bridge {

struct SqlSettings {
  bool has_sql_source() const { return false; }

  static void fields(auto&& /*field*/) {}
};

}  // namespace erp_bridge
