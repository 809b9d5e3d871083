#include <sys/stat.h>

#include <thread>

#include "backends/common/date.h"
#include "tests/backends/sheets/sheet_folder.h"

namespace erp_bridge::test {
namespace {

using Folder = SheetFolder;

TEST_F(Folder, AnUnknownNameListsThoseThatExist) {
  folder.write("Targets.CSV", "A\n1\n");
  folder.write("2024/Année 1.csv", "A\n2\n");
  folder.write("~$Targets.xlsx", "lock");
  folder.write(".git/x.csv", "A\n");
  EXPECT_TRUE(
      has(error_of("Target!A1:B2"),
          "Did you mean 'Targets'? The sheets and named ranges are: 2024/Année 1, Targets."));
  EXPECT_EQ(read("annee 1")["rows"][0][0], 2);
  folder.write("2025/Année 1.csv", "A\n3\n");
  EXPECT_TRUE(has(error_of("annee 1"), "2024/Année 1, 2025/Année 1"));
}

TEST_F(Folder, OnlyItsOwnRegularFilesAreRead) {
  const ScratchDir outside;
  const fs::path file = outside.write("Private.csv", "A\n1\n");
  fs::create_symlink(file, folder / "Link.csv");
  fs::create_directory_symlink(outside.path(), folder / "Linked");
  fs::create_symlink(folder / "gone", folder / "Broken.csv");
  ASSERT_EQ(::mkfifo((folder / "Pipe.csv").c_str(), S_IRWXU), 0);
  for (const std::string& name :
       {std::string("Link"), std::string("Linked/Private"), std::string("Pipe"), file.string(),
        fs::relative(file, folder.path()).string()}) {
    EXPECT_TRUE(has(error_of(name), "There is no sheet"));
  }
}

TEST_F(Folder, AChangeShowsInTheNextRead) {
  folder.write("S.csv", "A\n1\n");
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  const auto written = fs::last_write_time(folder / "S.csv");
  EXPECT_EQ(read("S")["rows"][0][0], 1);
  folder.write("S.csv", "A\n2\n");
  fs::last_write_time(folder / "S.csv", written);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(read("S")["rows"][0][0], 2);
  fs::remove_all(folder.path());
  EXPECT_TRUE(has(error_of("S"), "Check SHEETS_DIR"));
}

TEST_F(Folder, DoctorNamesBadFilesAndProtectedColumns) {
  folder.write("Old.xls", "x");
  folder.write("Cut.xlsx", "PK");
  folder.write("Leads.csv", "Firm,Email\nBolt,mia@a.example\n");
  const Finished doctor = run({{"doctor"}, {{"SHEETS_DIR", folder.path()}}});
  EXPECT_NE(doctor.status, 0);
  for (const char* part : {"'Old.xls': save it as .xlsx", "'Cut': it is damaged",
                           "Leads.Email is masked: class email"}) {
    EXPECT_TRUE(has(doctor.output, part));
  }
  EXPECT_EQ(read("Leads")["total"], 1);
}

TEST(DemoSheets, TargetsRunToThisMonthAndLeadsAreMasked) {
  Bridge bridge({}, {"--demo"});
  const Json targets = bridge.call("sheets_read_range", {{"range", "SalesTargets"}});
  EXPECT_EQ(names_in(targets), Json({"month", "category", "target", "currency"}));
  EXPECT_EQ(targets["rows"].back()[0], Date::today().to_string().substr(0, 7));
  for (const Json& row : targets["rows"]) EXPECT_GT(row[2].get<int>(), 0);
  const Json lead = bridge.call("sheets_read_range", {{"range", "TradeFairLeads!A2:E2"}});
  EXPECT_EQ(lead["rows"][0],
            Json({"00101", "Hotel Duinroos", "M***", "m***@duinroos.example", "***11"}));
}

}  // namespace
}  // namespace erp_bridge::test
