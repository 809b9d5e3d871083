#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

#include "tests/support/causality.h"

namespace erp_bridge::test {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error(last_system_error());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

Process::Process(const Launch& launch) {
  crossing_to_the_program();
  std::vector<std::string> arguments = {program()};
  arguments.insert(arguments.end(), launch.arguments.begin(), launch.arguments.end());
  Variables variables = launch.environment;
  variables.emplace("TSAN_OPTIONS", "halt_on_error=1 atexit_sleep_ms=0");
  variables.emplace("HOME", home_.path());
  // Both sides must agree on what today is.
  if (!variable("TZ").empty()) variables.emplace("TZ", variable("TZ"));
  std::vector<std::string> environment;
  for (const auto& [name, value] : variables) environment.push_back(name + "=" + value);

  auto [its_input, our_input] = make_pipe();
  auto [our_output, its_output] = make_pipe();
  const fs::path errors = home_ / "stderr";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, its_input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, its_output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addchdir_np(&actions, launch.working_dir.c_str());
  const int failure = ::posix_spawn(&id_, arguments[0].c_str(), &actions, nullptr,
                                    pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot start " + arguments[0]);
  input_ = std::move(our_input);
  output_ = std::move(our_output);
}

Process::~Process() {
  if (id_ == 0) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

void Process::send(std::string_view bytes) const {
  crossing_to_the_program();
  while (!bytes.empty()) {
    const ssize_t written = ::write(input_.get(), bytes.data(), bytes.size());
    if (written < 0) throw std::runtime_error("the program has gone: " + errors());
    bytes.remove_prefix(written);
  }
}

std::optional<std::string> Process::read_line() {
  while (unread_.find('\n') == std::string::npos) {
    pollfd waiting{output_.get(), POLLIN, 0};
    if (::poll(&waiting, 1, 60'000) <= 0) throw std::runtime_error("no output: " + errors());
    std::array<char, 65536> chunk{};
    const ssize_t length = ::read(output_.get(), chunk.data(), chunk.size());
    crossing_to_the_program();
    if (length <= 0) return std::nullopt;
    unread_.append(chunk.data(), length);
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

std::string Process::errors() const { return contents_of(home_ / "stderr"); }

size_t Process::peak_memory_bytes() const {
  const std::string status = contents_of(fs::path("/proc") / std::to_string(id_) / "status");
  return std::stoul(status.substr(status.find("VmHWM:") + 6)) * 1024;
}

Finished Process::finish() {
  close_input();
  Finished finished;
  while (const auto line = read_line()) finished.output += *line + '\n';
  finished.output += unread_;
  int status = 0;
  ::waitpid(std::exchange(id_, 0), &status, 0);
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  finished.errors = errors();
  return finished;
}

}  // namespace erp_bridge::test
