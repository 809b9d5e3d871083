#pragma once

#include <filesystem>

namespace erp_bridge {

struct KnowledgeSettings {
  std::filesystem::path kb_dir;

  bool has_knowledge_source() const { return !kb_dir.empty(); }

  static void fields(auto&& field) {
    field("kb_dir", &KnowledgeSettings::kb_dir,
          "Folder of .md, .txt, .docx and .pdf documents to search, with the folders inside it.");
  }
};

}  // namespace erp_bridge
