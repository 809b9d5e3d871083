#pragma once

#include <filesystem>
#include <string>
#include <utility>

namespace erp_bridge {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// What the system says about the last failed call of this thread.
std::string last_system_error();

// Throws Error if the file cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, size_t max_bytes);

// Folders that this makes are open to their owner alone. Throws Error.
void create_private_directories(const std::filesystem::path& path);

}  // namespace erp_bridge
