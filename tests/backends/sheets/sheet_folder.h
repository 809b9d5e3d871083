#pragma once

#include <gtest/gtest.h>

#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {

inline Json parsed(std::string_view json) { return Json::parse(json); }
inline Json names_in(const Json& result) { return pluck(result["columns"], "name"); }
inline std::string notes_in(const Json& result) { return result.value("notes", Json()).dump(); }

// The program, serving a scratch folder.
class SheetFolder : public testing::Test {
 protected:
  void restart(Variables settings) {
    settings.insert({"SHEETS_DIR", folder.path()});
    bridge.emplace(settings);
  }

  Json read(const std::string& range) {
    return bridge->call("sheets_read_range", {{"range", range}});
  }
  std::string error_of(const std::string& range) {
    return bridge->error_of("sheets_read_range", {{"range", range}});
  }

  // As the sheet S.
  Json read_csv(std::string_view text, const std::string& range = "S") {
    folder.write("S.csv", text);
    return read(range);
  }
  std::string error_of_csv(std::string_view text) {
    folder.write("S.csv", text);
    return error_of("S");
  }

  ScratchDir folder;
  std::optional<Bridge> bridge{std::in_place, Variables{{"SHEETS_DIR", folder.path()}}};
};

}  // namespace erp_bridge::test
