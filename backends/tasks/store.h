#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include "backends/tasks/model.h"
#include "backends/tasks/task_file.h"

namespace erp_bridge::tasks {

// The task list. Safe from any number of threads and processes; a change is on the disk when its
// method returns. Nothing is opened before the first call. Methods throw Refusal or Error.
class Store {
 public:
  enum class Start { kEmpty, kWithDemoTasks };

  explicit Store(const std::filesystem::path& file, Start start = Start::kEmpty)
      : start_(start), reader_(file), writer_(file) {}

  Task create(const NewTask& task, std::string_view user);

  // Newest first.
  TaskSlice list(const TaskQuery& query);

  // Changes nothing if the task has that status already.
  Task set_status(const StatusChange& change, std::string_view user);

 private:
  void add_demo_tasks_once();

  const Start start_;
  std::mutex start_mutex_;
  bool started_ = false;  // guarded by start_mutex_
  // Two, so that a write which waits for the disk or for another process holds up no reader.
  TaskFile reader_;
  TaskFile writer_;
};

}  // namespace erp_bridge::tasks
