#include "tests/backends/sheets/sheet_folder.h"

namespace erp_bridge::test {
namespace {

using Protection = SheetFolder;

TEST_F(Protection, AStaffSheetIsMaskedWhateverElseItsNameSays) {
  for (const std::string name :
       {"Staff Jan 2026", "Staff_final", "Employees Q1", "Employee overview", "Staff/Belgium",
        "Staff 31.12.2025", "HR/Customer service"}) {
    folder.write(name + ".csv", "Name,Gross,Notes,City\nBram Peeters,3200,burnout,Ghent\n");
    EXPECT_EQ(read(name)["rows"], parsed(R"([["B***","***","***","Ghent"]])")) << name;
  }
  restart({{"PII_MASKING", "strict"}});
  EXPECT_EQ(names_in(read("Staff Jan 2026")), Json({"City"}));
}

TEST_F(Protection, ATitleOrTheOtherColumnsShowThatRowsArePeople) {
  EXPECT_EQ(read_csv("Name,Mobile,Pay,Notes\nBram Peeters,0471223344,3200,burnout\n")["rows"],
            parsed(R"([["B***","***44","***","***"]])"));
  EXPECT_EQ(read_csv("Our staff in 2026\n\nName,Notes\nBram Peeters,burnout\n")["rows"],
            parsed(R"([["B***","***"]])"));
  EXPECT_EQ(names_in(read_csv("Site,Password,PIN\nbank,hunter2,1234\n")), Json({"Site"}));
  for (const std::string name : {"Lead times", "Suppliers 2026 Ghent", "Stores"}) {
    folder.write(name + ".csv", "Name,Notes\nBolt,late\n");
    EXPECT_EQ(read(name)["rows"], parsed(R"([["Bolt","late"]])")) << name;
  }
  folder.write("Stores.csv", "Name,Phone\nBolt,0471223344\n");
  EXPECT_EQ(read("Stores")["rows"], parsed(R"([["Bolt","***44"]])"));
}

TEST_F(Protection, PayrollIsHiddenByAnyPartOfItsNameOrByItsTitle) {
  for (const std::string name : {"Payroll 2026.01", "Payroll v1.2", "Payroll.final"}) {
    folder.write(name + ".csv", "Grade,Net\nA,1\n");
    EXPECT_TRUE(has(error_of(name), "its name says that it holds payroll"));
  }
  EXPECT_EQ(read_csv("Costs (excl. salaries)\n\nItem,Net\nRent,900\n")["total"], 1);
  EXPECT_TRUE(has(error_of_csv("Payroll January 2026\n\nName,Gross,Net\nBram,3200,2100\n"),
                  "its title says that it holds payroll"));
  EXPECT_TRUE(has(error_of("S!B4"), "PII_REVEAL"));
  restart({{"PII_REVEAL", "s"}});
  EXPECT_EQ(read("S")["total"], 1);
}

TEST_F(Protection, ASettingNamesASheetWithItsDots) {
  folder.write("Leads.final.csv", "Email\nmia@a.example\n");
  restart({{"PII_REVEAL", "final.email,csv.email"}});
  EXPECT_EQ(read("Leads.final")["rows"][0][0], "m***@a.example");
  restart({{"PII_REVEAL", "leads.final.email"}});
  EXPECT_EQ(read("Leads.final")["rows"][0][0], "mia@a.example");
}

TEST_F(Protection, ReferencesAndPeriodsSurviveStrict) {
  restart({{"PII_MASKING", "strict"}});
  EXPECT_EQ(read_csv("Invoice,Period\n02-2026-00017,01.01.26-31.01.26\n")["rows"],
            parsed(R"([["02-2026-00017","01.01.26-31.01.26"]])"));
  EXPECT_EQ(read_csv("Part no,Order\n0815-471100,ask 0471223344\n")["rows"],
            parsed(R"([["0815-471100","ask ***44"]])"));
}

}  // namespace
}  // namespace erp_bridge::test
