#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/files.h"
#include "tests/support/paths.h"

namespace erp_bridge::test {

using Variables = std::map<std::string, std::string>;

struct Launch {
  std::vector<std::string> arguments;
  Variables environment;  // all of it, but for a scratch HOME
  fs::path working_dir = "/";
};

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
};

// The built program, on pipes. Killed if it is still running at the end.
class Process {
 public:
  explicit Process(const Launch& launch);
  ~Process();

  pid_t id() const { return id_; }
  const ScratchDir& home() const { return home_; }

  void send(std::string_view bytes) const;
  void close_input() { input_ = Descriptor(); }

  // Empty at the end of output. Throws if nothing comes for a minute.
  std::optional<std::string> read_line();

  std::string errors() const;
  size_t peak_memory_bytes() const;

  // Ends its input and waits for it.
  Finished finish();

 private:
  ScratchDir home_;
  Descriptor input_;
  Descriptor output_;
  std::string unread_;
  pid_t id_ = 0;
};

inline Finished run(const Launch& launch) { return Process(launch).finish(); }

}  // namespace erp_bridge::test
