#include "bridge/config/sql_settings.h"

#include "backends/common/text.h"

namespace erp_bridge {

sql::DatabaseUrl SettingValue<sql::DatabaseUrl>::parse(const SettingText& given,
                                                       const Rules& rules) {
  sql::DatabaseUrl url;
  try {
    url = sql::DatabaseUrl::parse(trim(given.text));
  } catch (const BadValue& error) {
    throw BadValue("'{}' {}", given.name, error.what());
  }
  if (url.sqlite.empty()) return url;
  const std::filesystem::path from_root = "/" / url.sqlite;
  url.sqlite = SettingValue<std::filesystem::path>::parse(
      {given.name, url.sqlite.native(), given.folder}, rules);
  std::error_code ignored;
  if (!exists(url.sqlite, ignored) && is_regular_file(from_root, ignored)) {
    throw BadValue("'{}' is a relative path; for {} write sqlite:///{}, with four slashes",
                   given.name, from_root.string(), from_root.string());
  }
  return url;
}

}  // namespace erp_bridge
