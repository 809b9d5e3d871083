#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace erp_bridge::mcp {

// Splits a file descriptor's bytes into lines, in bounded memory. One thread at a time.
class LineReader {
 public:
  struct Line {
    std::string_view text;  // valid until the next call
    bool too_long = false;  // `text` is then only its start
  };

  LineReader(int descriptor, size_t max_bytes) : descriptor_(descriptor), max_bytes_(max_bytes) {}

  // Blocks. Empty at the end of input; a last line needs no line end.
  std::optional<Line> next();

 private:
  bool fill();

  int descriptor_;
  size_t max_bytes_;
  std::string chunk_ = std::string(64 << 10, '\0');
  std::string_view unread_;  // of chunk_
  std::string line_;         // a line that spans chunks
};

// Writes whole lines from any thread. Once the other side has gone, lines are dropped.
class LineWriter {
 public:
  explicit LineWriter(int descriptor) : descriptor_(descriptor) {}

  void write(std::string line);

 private:
  int descriptor_;
  std::mutex mutex_;
};

}  // namespace erp_bridge::mcp
