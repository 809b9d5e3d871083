#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace erp_bridge::test {

namespace fs = std::filesystem;

fs::path project_dir();
fs::path program();

// Public data beside the checkout. A test that needs it skips when it is absent.
fs::path shared_path(const fs::path& relative);

// Empty if not set. scripts/test.sh describes the servers that it starts in such variables.
std::string variable(const char* name);

// An empty folder, removed afterwards.
class ScratchDir {
 public:
  ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& relative) const { return path_ / relative; }

  // Makes the folders on the way. Returns the file's path.
  fs::path write(const fs::path& relative, std::string_view content) const;

 private:
  fs::path path_;
};

std::string contents_of(const fs::path& file);

}  // namespace erp_bridge::test
