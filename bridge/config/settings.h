#pragma once

#include "bridge/config/access_settings.h"
#include "bridge/config/erp_settings.h"
#include "bridge/config/general_settings.h"
#include "bridge/config/http_settings.h"
#include "bridge/config/knowledge_settings.h"
#include "bridge/config/report_settings.h"
#include "bridge/config/sheet_settings.h"
#include "bridge/config/sql_settings.h"

namespace erp_bridge {

// Every setting. Each is declared once, in its group's `fields()`; its YAML key, variable, flag,
// line in `doctor` and row in the reference follow from that.
struct Settings : GeneralSettings,
                  ErpSettings,
                  SqlSettings,
                  ReportSettings,
                  SheetSettings,
                  KnowledgeSettings,
                  HttpSettings,
                  AccessSettings {
  static void fields(auto&& field) {
    GeneralSettings::fields(field);
    ErpSettings::fields(field);
    SqlSettings::fields(field);
    ReportSettings::fields(field);
    SheetSettings::fields(field);
    KnowledgeSettings::fields(field);
    HttpSettings::fields(field);
    AccessSettings::fields(field);
  }

  bool has_source_besides_erp() const {
    return has_sql_source() || has_sheet_source() || has_knowledge_source();
  }
};

}  // namespace erp_bridge
