#include "bridge/tools/catalog.h"

#include "bridge/config/setting_table.h"
#include "bridge/tools/erp_tools.h"
#include "bridge/tools/knowledge_tools.h"
#include "bridge/tools/sheet_tools.h"
#include "bridge/tools/sql_tools.h"
#include "bridge/tools/task_tools.h"

namespace erp_bridge {

std::vector<Family> configured_families(const Settings& settings) {
  std::vector<Family> families;
  for (const auto make : {erp_family, sql_family, sheet_family, knowledge_family, task_family}) {
    if (std::optional<Family> family = make(settings)) families.push_back(std::move(*family));
  }
  return families;
}

PipelineOptions pipeline_options(const Settings& settings) {
  return {
      .read_only = settings.readonly,
      .limits = {.max_rows = settings.max_rows, .max_bytes = settings.max_result_bytes},
      .privacy = {settings.pii_masking, settings.pii_columns, settings.pii_reveal},
      .audit = {settings.audit_log, settings.demo, secrets_in(settings)},
  };
}

}  // namespace erp_bridge
