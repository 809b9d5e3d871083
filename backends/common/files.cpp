#include "backends/common/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "backends/common/error.h"

namespace erp_bridge {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::string last_system_error() { return std::generic_category().message(errno); }

std::string read_file(const std::filesystem::path& path, size_t max_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 65536> chunk;
  while (content.size() <= max_bytes) {
    const ssize_t length = file ? ::read(file.get(), chunk.data(), chunk.size()) : -1;
    if (length < 0) throw Error("Cannot read {}: {}.", path.string(), last_system_error());
    if (length == 0) return content;
    content.append(chunk.data(), static_cast<size_t>(length));
  }
  throw Error("Cannot read {}: it is larger than {} bytes.", path.string(), max_bytes);
}

void create_private_directories(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path.empty() || std::filesystem::is_directory(path, ignored)) return;
  create_private_directories(path.parent_path());
  if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw Error("Cannot create the folder {}: {}.", path.string(), last_system_error());
  }
}

}  // namespace erp_bridge
