#include "bridge/tools/task_tools.h"

#include "backends/tasks/protection.h"
#include "backends/tasks/store.h"
#include "bridge/tools/make_tool.h"
#include "bridge/tools/state_location.h"

namespace erp_bridge {
namespace {

struct TaskList {
  int64_t total = 0;
  Page<tasks::Task> tasks;

  static void fields(auto&& field) {
    field("total", &TaskList::total, "How many match, on all pages together.");
    field("tasks", &TaskList::tasks, "Newest first.");
  }
};

// The change has been made by now, so a task that is too long for a result is cut, not refused.
tasks::Task shown(tasks::Task task, const Context& context) {
  tasks::protect(task, context.privacy);
  if (std::ssize(encode(task)) > context.limits.max_bytes) task.shrink();
  return task;
}

tasks::Task create_task(tasks::Store& store, const Context& context, const tasks::NewTask& args) {
  return shown(store.create(args, context.caller.name), context);
}

TaskList list_tasks(tasks::Store& store, const Context& context, const tasks::TaskQuery& args) {
  tasks::check_filter(args, context.privacy);
  tasks::TaskQuery query = args;
  query.limit = context.page_size(args.limit);
  tasks::TaskSlice slice = store.list(query);
  for (tasks::Task& task : slice.tasks) tasks::protect(task, context.privacy);
  const bool more = args.offset + std::ssize(slice.tasks) < slice.total;
  return {slice.total, {std::move(slice.tasks), args.offset, more}};
}

tasks::Task update_task_status(tasks::Store& store, const Context& context,
                               const tasks::StatusChange& args) {
  return shown(store.set_status(args, context.caller.name), context);
}

std::vector<Tool> tools(const std::shared_ptr<tasks::Store>& store) {
  return {
      make_tool({.name = "create_task",
                 .title = "Create a task",
                 .description = "Adds an open task to the company's task list, which the bridge "
                                "keeps itself. Nothing in the ERP changes. Each call adds one.",
                 .example = R"({"title":"Chase the overdue invoices","assignee":"Lotte"})",
                 .effect = Effect::kAddsOwnData},
                store, create_task),
      make_tool({.name = "list_tasks",
                 .title = "List tasks",
                 .description = "Lists the company's tasks, newest first. With no arguments: "
                                "everybody's, in every status.",
                 .example = R"({"status":"open"})"},
                store, list_tasks),
      make_tool({.name = "update_task_status",
                 .title = "Change a task's status",
                 .description = "Sets the status of one task, and records when and by whom.",
                 .example = R"({"task_id":3,"status":"done"})",
                 .effect = Effect::kChangesOwnData},
                store, update_task_status),
  };
}

}  // namespace

std::optional<Family> task_family(const Settings& settings) {
  using Start = tasks::Store::Start;
  const auto store = std::make_shared<tasks::Store>(
      state_location(settings), settings.demo ? Start::kWithDemoTasks : Start::kEmpty);
  const bool ignores_url = settings.demo && !settings.state_url.empty();
  return Family{
      .name = "Tasks",
      .instructions = "For what there is to do use list_tasks, create_task and update_task_status.",
      .tools = tools(store),
      .diagnose =
          [=](const privacy::Policy& policy) {
            std::vector<Finding> findings = {
                {Finding::Level::kOk,
                 fmt::format("{} tasks in {}.", store->list({.limit = 1}).total, store->shown())}};
            for (const std::string_view column : tasks::kTextColumns) {
              const privacy::Treatment treatment = tasks::treatment_of(column, policy);
              if (treatment == privacy::Treatment::kShown) continue;
              findings.push_back(
                  {Finding::Level::kNote, fmt::format("tasks.{} is {}: named in PII_COLUMNS",
                                                      column, name_of(treatment))});
            }
            if (ignores_url)
              findings.push_back({Finding::Level::kWarning, "The demo does not use STATE_URL."});
            return findings;
          },
  };
}

}  // namespace erp_bridge
