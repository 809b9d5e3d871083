#include "backends/tasks/protection.h"

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::tasks {
namespace {

using Text = std::optional<std::string>;

constexpr std::string_view kTable = "tasks";
constexpr const char* kBlockedButRequired = "***";

Text shown_text(std::string_view column, Text text, const privacy::Policy& policy) {
  policy.apply({kTable, column}, text);
  return text;
}

Text shown_colleague(std::string_view column, Text name, const privacy::Policy& policy) {
  if (!name || treatment_of(column, policy) != privacy::Treatment::kShown) {
    return shown_text(column, std::move(name), policy);
  }
  privacy::mask_free_text(*name, {.emails = false, .phones = false, .bank_accounts = false});
  return name;
}

}  // namespace

privacy::Treatment treatment_of(std::string_view column, const privacy::Policy& policy) {
  return policy.decide({kTable, column}).treatment;
}

void protect(Task& task, const privacy::Policy& policy) {
  task.title = shown_text("title", std::move(task.title), policy).value_or(kBlockedButRequired);
  task.description = shown_text("description", std::move(task.description), policy);
  task.assignee = shown_colleague("assignee", std::move(task.assignee), policy);
  task.created_by = shown_colleague("created_by", std::move(task.created_by), policy)
                        .value_or(kBlockedButRequired);
  task.updated_by = shown_colleague("updated_by", std::move(task.updated_by), policy)
                        .value_or(kBlockedButRequired);
}

void check_filter(const TaskQuery& query, const privacy::Policy& policy) {
  if (trim(query.assignee.value_or("")).empty()) return;
  const privacy::Treatment treatment = treatment_of("assignee", policy);
  if (treatment == privacy::Treatment::kShown) return;
  throw Refusal("tasks.assignee is {} by PII_COLUMNS, so the list cannot be filtered by it.",
                name_of(treatment));
}

}  // namespace erp_bridge::tasks
