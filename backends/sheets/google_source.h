#pragma once

#include <filesystem>
#include <memory>

#include "backends/common/http_client.h"
#include "backends/sheets/source.h"

namespace erp_bridge::sheets {

struct GoogleSpreadsheet {
  std::string id;  // or the address that the browser shows for it
  std::filesystem::path key_file;
  Url api;
};

// The tabs of one spreadsheet, through the Sheets API. They have no version: the read-only scope
// gives no way to ask whether anything has changed.
std::unique_ptr<Source> google_source(const GoogleSpreadsheet& spreadsheet);

}  // namespace erp_bridge::sheets
