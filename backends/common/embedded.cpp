#include "backends/common/embedded.h"

#include <stdexcept>
#include <string>

namespace erp_bridge {

std::string_view embedded_file(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.content;
  }
  throw std::logic_error("not built in: " + std::string(path));
}

}  // namespace erp_bridge
