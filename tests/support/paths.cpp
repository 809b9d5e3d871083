#include "tests/support/paths.h"

#include <cstdlib>
#include <fstream>

#include "backends/common/files.h"

namespace erp_bridge::test {

fs::path project_dir() { return PROJECT_DIR; }
fs::path program() { return PROGRAM; }

fs::path shared_path(const fs::path& relative) {
  return project_dir().parent_path() / "shared" / relative;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

ScratchDir::ScratchDir() {
  std::string pattern = fs::temp_directory_path() / "erp-bridge-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error(last_system_error());
  path_ = pattern;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchDir::write(const fs::path& relative, std::string_view content) const {
  fs::path file = path_ / relative;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

std::string contents_of(const fs::path& file) { return read_file(file, size_t{1} << 30); }

}  // namespace erp_bridge::test
