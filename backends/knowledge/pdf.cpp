#include "backends/knowledge/pdf.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include "backends/common/deadline.h"
#include "backends/common/files.h"
#include "backends/knowledge/document.h"
#include "backends/knowledge/page_layout.h"

namespace erp_bridge::knowledge {
namespace {

constexpr double kMostSeconds = 20;

[[noreturn]] void cannot_run() {
  if (errno == ENOENT) {
    throw Unavailable("reading a PDF needs the program pdftotext. Install poppler-utils.");
  }
  throw Unavailable("pdftotext cannot be run: {}.", last_system_error());
}

// A running pdftotext. It gets no file name, and none of our environment, which holds secrets.
class Converter {
 public:
  Converter(const Descriptor& input, const Descriptor& output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const std::array<const char*, 7> words = {"pdftotext", "-layout", "-enc", "UTF-8",
                                              "-",         "-",       nullptr};
    const std::array<char*, 1> environment = {nullptr};
    const int failure = posix_spawnp(&id_, words[0], &actions, nullptr,
                                     const_cast<char* const*>(words.data()), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    if (failure != 0) cannot_run();
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() {
    if (id_ == 0) return;
    ::kill(id_, SIGKILL);
    succeeded();
  }

  // Waits for its end.
  bool succeeded() {
    int status = 0;
    while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status == 0;
  }

 private:
  pid_t id_ = 0;
};

}  // namespace

std::string read_pdf(std::string_view bytes) {
  const Descriptor input(::memfd_create("pdf", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (!input || ::pwrite(input.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes) ||
      ::pipe2(ends.data(), O_CLOEXEC) != 0) {
    cannot_run();
  }
  const Descriptor output(ends[0]);
  Converter converter(input, Descriptor(ends[1]));
  const Deadline deadline({kMostSeconds});
  std::string text;
  std::array<char, 65536> chunk;
  while (true) {
    // Much of it is the spaces that lay it out.
    if (text.size() > 4 * kMaxTextBytes) {
      throw Error("it has more than the limit of {} MB of text. Split it.", kMaxTextBytes >> 20);
    }
    if (deadline.over())
      throw Error("pdftotext took more than {} s on it. Split it.", kMostSeconds);
    pollfd readable{.fd = output.get(), .events = POLLIN};
    if (::poll(&readable, 1, static_cast<int>(deadline.remaining().count())) <= 0) continue;
    const ssize_t length = ::read(output.get(), chunk.data(), chunk.size());
    if (length < 0) cannot_run();
    if (length == 0) {
      if (converter.succeeded()) break;
      throw Error("it is damaged or protected by a password. Save a copy that opens without one.");
    }
    text.append(chunk.data(), static_cast<size_t>(length));
  }
  return in_reading_order(text);
}

}  // namespace erp_bridge::knowledge
