#pragma once

namespace erp_bridge {

struct KnowledgeSettings {
  bool has_knowledge_source() const { return false; }

  static void fields(auto&& /*field*/) {}
};

}  // namespace erp_bridge
