#include "bridge/tools/catalog.h"

#include "bridge/access/tokens.h"
#include "bridge/config/setting_table.h"
#include "bridge/tools/erp_tools.h"
#include "bridge/tools/knowledge_tools.h"
#include "bridge/tools/report_custom.h"
#include "bridge/tools/report_prompts.h"
#include "bridge/tools/report_tools.h"
#include "bridge/tools/sheet_tools.h"
#include "bridge/tools/sql_tools.h"
#include "bridge/tools/task_tools.h"

namespace erp_bridge {

std::vector<Family> configured_families(const Settings& settings) {
  std::vector<Family> families;
  const auto add = [&](std::optional<Family> family, Scope read_scope) {
    if (family) families.emplace_back(std::move(*family)).read_scope = read_scope;
  };
  const std::optional<ErpSource> erp = erp_source(settings);
  add(erp_family(settings, erp), Scope::kErpRead);
  const sheets::Libraries sheets = sheet_libraries(settings);
  const auto sources = sql_sources(settings, erp ? erp->mirror : nullptr, sheets);
  std::optional<Family> reports = report_family(settings, sources);
  std::optional<Family> sql = sql_family(settings, sources);
  if (auto& home = reports ? reports : sql) home->resources.push_back(glossary(settings));
  add(std::move(reports), reports_on_database(settings) ? Scope::kSqlRead : Scope::kErpRead);
  add(std::move(sql), Scope::kSqlRead);
  add(sheet_family(settings, sheets), Scope::kSheetsRead);
  add(knowledge_family(settings), Scope::kKbRead);
  add(task_family(settings), Scope::kTasksRead);
  add_email_prompt(families);
  add(custom_family(settings, sources, families), Scope::kSqlRead);
  return families;
}

PipelineOptions pipeline_options(const Settings& settings) {
  std::vector<Secret> secrets = secrets_in(settings);
  for (UserToken& entry : split_tokens(settings.mcp_api_tokens)) {
    if (entry.token.reveal().size() >= kShortestToken) secrets.push_back(std::move(entry.token));
  }
  return {
      .read_only = settings.readonly,
      .limits = {.max_rows = settings.max_rows, .max_bytes = settings.max_result_bytes},
      .privacy = {settings.pii_masking, settings.pii_columns, settings.pii_reveal},
      .audit = {settings.audit_log, settings.demo, std::move(secrets), settings.audit_rotate_bytes},
      .roles = settings.roles,
  };
}

}  // namespace erp_bridge
