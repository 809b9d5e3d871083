#include "bridge/mcp/line_channel.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace erp_bridge::mcp {
namespace {

// After a failed read or write. A host may hand over descriptors that do not block.
bool wait_to_retry(int descriptor, short event) {
  if (errno == EAGAIN) {
    pollfd waiting{descriptor, event, 0};
    ::poll(&waiting, 1, -1);
    return true;
  }
  return errno == EINTR;
}

}  // namespace

bool LineReader::fill() {
  ssize_t length = 0;
  do {
    length = ::read(descriptor_, chunk_.data(), chunk_.size());
  } while (length < 0 && wait_to_retry(descriptor_, POLLIN));
  if (length <= 0) return false;
  unread_ = std::string_view(chunk_).substr(0, static_cast<size_t>(length));
  return true;
}

std::optional<LineReader::Line> LineReader::next() {
  line_.clear();
  bool too_long = false;
  while (!unread_.empty() || fill()) {
    const size_t end = unread_.find('\n');
    const bool complete = end != std::string_view::npos;
    const std::string_view piece = unread_.substr(0, end);
    unread_.remove_prefix(piece.size() + (complete ? 1 : 0));
    too_long = too_long || line_.size() + piece.size() > max_bytes_;
    if (complete && line_.empty() && !too_long) return Line{piece};
    line_ += piece.substr(0, max_bytes_ - line_.size());
    if (complete) return Line{line_, too_long};
  }
  if (line_.empty()) return std::nullopt;
  return Line{line_, too_long};
}

void LineWriter::write(std::string line) {
  line += '\n';
  const std::lock_guard lock(mutex_);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t length = ::write(descriptor_, rest.data(), rest.size());
    if (length >= 0) {
      rest.remove_prefix(static_cast<size_t>(length));
    } else if (!wait_to_retry(descriptor_, POLLOUT)) {
      return;
    }
  }
}

}  // namespace erp_bridge::mcp
