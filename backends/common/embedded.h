#pragma once

#include <span>
#include <string_view>

namespace erp_bridge {

// A file that is built into the program. `path` is as in the project: "demo_data/company.json".
struct EmbeddedFile {
  std::string_view path;
  std::string_view content;
};

std::span<const EmbeddedFile> embedded_files();

// The file must exist.
std::string_view embedded_file(std::string_view path);

}  // namespace erp_bridge
