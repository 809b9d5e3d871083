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
  if (!url.sqlite.empty()) {
    url.sqlite = SettingValue<std::filesystem::path>::parse(
        {given.name, url.sqlite.native(), given.folder}, rules);
  }
  return url;
}

}  // namespace erp_bridge
