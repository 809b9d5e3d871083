#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "backends/common/http_client.h"
#include "backends/sheets/decimal_mark.h"

namespace erp_bridge {

struct SheetSettings {
  std::filesystem::path sheets_dir;
  sheets::DecimalMark sheets_decimal_mark = sheets::DecimalMark::kAuto;
  std::string sheets_spreadsheet_id;
  std::filesystem::path google_application_credentials;
  std::optional<Url> sheets_api_url = Url{"https://sheets.googleapis.com"};

  // The key file alone says nothing: other programs read the same variable.
  bool has_sheet_source() const { return !sheets_dir.empty() || !sheets_spreadsheet_id.empty(); }

  static void fields(auto&& field) {
    using S = SheetSettings;
    field("sheets_dir", &S::sheets_dir, "A folder of .csv and .xlsx files.");
    field("sheets_decimal_mark", &S::sheets_decimal_mark,
          "point or comma, for a number such as 1.234 that nothing else in its sheet settles. With "
          "auto it is refused.");
    field("sheets_spreadsheet_id", &S::sheets_spreadsheet_id,
          "A Google spreadsheet: its id, or its address from the browser.");
    field("google_application_credentials", &S::google_application_credentials,
          "The JSON key file of the service account that the spreadsheet is shared with.");
    field("sheets_api_url", &S::sheets_api_url, "The Google Sheets API, or a gateway before it.");
  }
};

}  // namespace erp_bridge
