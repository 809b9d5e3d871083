#pragma once

#include "backends/sql/url.h"
#include "bridge/config/setting_value.h"

namespace erp_bridge {

template <>
struct SettingValue<sql::DatabaseUrl> {
  static sql::DatabaseUrl parse(const SettingText& given, const Rules& rules);
  static std::string show(const sql::DatabaseUrl& value) { return value.shown(); }
  static std::vector<Secret> secrets(const sql::DatabaseUrl& value) { return value.secrets(); }
};

struct SqlSettings {
  sql::DatabaseUrl database_url;
  std::vector<std::string> allowed_tables;
  Seconds query_timeout{5};

  bool has_sql_source() const { return !database_url.empty(); }

  static void fields(auto&& field) {
    using S = SqlSettings;
    field("database_url", &S::database_url,
          "The SQL database: postgresql://user:password@host/name, sqlite:///relative.db, "
          "sqlite:////absolute.db, or a SQLite file's path.");
    field("allowed_tables", &S::allowed_tables,
          "The tables and views that can be read, comma-separated. Default: all but those of "
          "payroll and credentials.");
    field("query_timeout", &S::query_timeout, "Seconds that a SQL query may take.");
  }
};

}  // namespace erp_bridge
