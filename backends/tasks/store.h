#pragma once

#include <mutex>
#include <optional>

#include "backends/state/database.h"
#include "backends/tasks/model.h"

namespace erp_bridge::tasks {

// The task list. Safe from any number of threads and processes; a change is durable when its
// method returns. Nothing is opened before the first call. Methods throw Refusal or Error.
class Store {
 public:
  enum class Start { kEmpty, kWithDemoTasks };

  explicit Store(const state::Location& location, Start start = Start::kEmpty);

  // Where it is kept, with no password.
  std::string shown() const { return database_->shown(); }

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
  std::unique_ptr<state::Database> database_;
};

}  // namespace erp_bridge::tasks
