#include "tests/backends/sheets/sheet_folder.h"

namespace erp_bridge::test {
namespace {

using Layout = SheetFolder;

TEST_F(Layout, RangesCountRowsAsTheSpreadsheetDoes) {
  EXPECT_EQ(read_csv("Stock\n\nItem,Qty,Bin\nTea,1,a\n\nCoffee,2,b\nCups,3,c\n")["title"], "Stock");
  for (const auto& [range, rows] : Variables{{"S!A3:B4", R"([["Tea",1]])"},
                                             {"'s'!$b$6:$B$7", "[[2],[3]]"},
                                             {"S!C:C", R"([["a"],["b"],["c"]])"},
                                             {"S.csv!7:7", R"([["Cups",3,"c"]])"},
                                             {"S!B7:B", "[[3]]"},
                                             {"B6:A6", R"([["Coffee",2]])"},
                                             {"S!A1", R"([["Stock"]])"},
                                             {"S!A90:B99", "[]"}}) {
    EXPECT_EQ(read(range)["rows"], parsed(rows)) << range;
  }
  EXPECT_EQ(names_in(read("S!B6:C7")), Json({"Qty", "Bin"}));
  EXPECT_TRUE(has(error_of("S!A0:B"), "A1:C20"));
}

TEST_F(Layout, PagesCoverEveryRowOnce) {
  std::string text = "N,Text\n";
  for (int n = 0; n < 300; ++n) text += fmt::format("{},{}\n", n, std::string(n % 40, 'x'));
  folder.write("S.csv", text);
  restart({{"MAX_RESULT_BYTES", "900"}, {"MAX_ROWS", "30"}});
  int next = 0;
  for (Json page = {{"next_offset", 0}}; page.contains("next_offset");) {
    page = bridge->call("sheets_read_range", {{"range", "S"}, {"offset", page["next_offset"]}});
    ASSERT_LE(page["count"], 30);
    for (const Json& row : page["rows"]) ASSERT_EQ(row[0], next++);
  }
  EXPECT_EQ(next, 300);
}

TEST_F(Layout, HeadersOfAllKindsAreFound) {
  for (const auto& [text, names] : std::vector<std::pair<std::string, Json>>{
           {"Region,2023,2024\nNorth,2000,7\nSouth,5,6", {"Region", "2023", "2024"}},
           {"Item,2024-01-31\nTea,5", {"Item", "2024-01-31"}},
           {",Item,City\na,Tea,Ghent\nb,Cups,Lille", {"A", "Item", "City"}},
           {"Item,Qty,qty\nTea,1,2", {"Item", "Qty", "qty (C)"}},
           {",Q1,,Q2,\nItem,Plan,Real,Plan,Real\nTea,1,2,3,4",
            {"Item", "Q1 Plan", "Q1 Real", "Q2 Plan", "Q2 Real"}},
           {"Item,Sales,\n,Shop,Web\nTea,1,2", {"Item", "Shop", "Web"}},
           {"Stock list\n\nItem\nTea\nCups", {"Item"}},
           {"Item,Qty,\nTea,1,\nCups,n/a,ask\nLids,3,", {"Item", "Qty", "C"}},
           {"Tea,1\nCups,2", {"A", "B"}}}) {
    EXPECT_EQ(names_in(read_csv(text)), names) << text;
  }
}

TEST_F(Layout, ARowIsATotalOnlyIfItAddsUp) {
  const Json sections =
      read_csv("Item,Qty\na,1\nb,2\nSubtotal,3\nc,4\nSubtotal,4\nGrand total,7\n");
  EXPECT_EQ(sections["rows"], parsed(R"([["a",1],["b",2],["c",4]])"));
  EXPECT_TRUE(has(notes_in(sections), "4:4, 6:6, 7:7"));
  EXPECT_EQ(read("S!7:7")["rows"], parsed(R"([["Grand total",7]])"));
  EXPECT_EQ(read_csv("Item,Qty,Price\na,1,4\nb,2,6\nTotal,3,5\n")["total"], 2);
  EXPECT_EQ(read_csv("Item,Qty,Price\na,1,4\nb,2,6\nTotal Care,3,5\n")["total"], 3);
  const Json customer = read_csv("Supplier,Due\nShell,10\nTotal,25\n");
  EXPECT_EQ(customer["total"], 2);
  EXPECT_TRUE(has(notes_in(customer), "Row 3 is labelled as a total"));
}

TEST_F(Layout, ASecondTableHasItsOwnHeaderAndProtection) {
  const Json whole = read_csv("Item,Qty\na,1\nb,2\nc,3\n\nPay\nGrade,Salary\nA,51000\n");
  EXPECT_EQ(whole["total"], 3);
  EXPECT_TRUE(has(notes_in(whole), "A7:B8"));
  EXPECT_EQ(read("S!A8:B8")["rows"], parsed(R"([["A","***"]])"));
  EXPECT_EQ(read_csv("Item,Qty\na,1\nb,2\n\nBin,Width,Depth\nx,3,4\ny,5,6\n")["rows"][0],
            Json({"x", 3, 4}));
  EXPECT_EQ(names_in(read("S!A2:B3")), Json({"Item", "Qty"}));
}

TEST_F(Layout, PersonalDataIsProtectedWhateverTheRange) {
  read_csv(
      "First name,E-mail,Password,Remark,Salary\nMia,mia@a.example,hunter2,ask "
      "bo@b.example,51000\nTom,,x1,,48000\n");
  EXPECT_EQ(read("S!A2:E2")["rows"],
            parsed(R"([["M***","m***@a.example","ask b***@b.example","***"]])"));
  EXPECT_EQ(read("S!B3")["rows"], parsed("[[null]]"));
  EXPECT_TRUE(has(error_of("S!C2:C3"), "blocks all of this range: Password"));
  restart({{"PII_MASKING", "strict"}});
  EXPECT_EQ(names_in(read("S!2:3")), Json({"Remark"}));
  restart({{"PII_MASKING", "off"}, {"PII_COLUMNS", "s.remark"}});
  EXPECT_EQ(read("S!2:2")["rows"], parsed(R"([["Mia","mia@a.example","***",51000]])"));
}

TEST_F(Layout, NoOddLayoutShowsPersonalData) {
  for (const char* text : {
           "Last name,Role\nAbel,Clerk\n\nSecretson,Manager\nSecretson,Driver\n",
           "Last name,Paper\nAbel,Visa\n\nSecretson,Passport\nSecretson,Visa\n",
           "Last name,Days,Hours\nAbel,1,2\n\nSecretson,pending,unknown\nSecretson,3,4\n",
           "Last name,Days\nAbel,1\n\nSecretson,pending\nSecretson,pending\n",
           "Item,Qty\na,1\nGrade,Salary\nA,51000\n",
           "Site,Use\na,b\n\nSite,Password\nc,Secretson\n",
           "Site,Use\na,b\n\nLogins\nSite,Password\nc,Secretson\n",
           "Grade,Salary,\n,2023,2024\nA,51000,51000\nB,51000,51000\n",
           "Grade,Salary,\nA,51000,51000\n",
           "Secretson@a.example,x\nSecretson@b.example,y\n",
           "Password\nSecretson\nSecretson\n\nItem,Qty\na,1\n",
           "Last name\nSecretson\nSecretson\n",
           "Last name,1,2\nSecretson,8,8\n",
       }) {
    folder.write("S.csv", text);
    for (const char* range : {"S", "S!2:9", "S!2:2", "S!3:3", "S!4:4", "S!5:9", "S!B:C"}) {
      bridge->start("sheets_read_range", {{"range", range}});
      const std::string answer = bridge->next_message().dump();
      EXPECT_FALSE(has(answer, "Secretson") || has(answer, "51000")) << range << " of\n" << text;
    }
  }
}

TEST_F(Layout, PayrollIsHiddenUnlessRevealed) {
  folder.write("Payroll.csv", "Grade,Net\nA,1\n");
  EXPECT_TRUE(has(error_of("payroll"), "PII_REVEAL"));
  EXPECT_FALSE(has(error_of("?"), "Payroll"));
  restart({{"PII_REVEAL", "payroll"}});
  EXPECT_EQ(read("Payroll")["total"], 1);
}

TEST_F(Layout, NumbersCanHeadColumns) {
  for (const auto& [text, names] : std::vector<std::pair<std::string, Json>>{
           {"Region,1,2,3\nNorth,100,200,300\nSouth,4,5,6", {"Region", "1", "2", "3"}},
           {"Sizes\n\nProduct,36,38,40,42\nShirt,1,2,3,4", {"Product", "36", "38", "40", "42"}},
           {"Region,2025\nNorth,2010\nSouth,3400", {"Region", "2025"}},
           {"Depot,2025\nNorth,2010\nSouth,3400", {"Depot", "2025"}},
           {"Depot,2024,2025\nNorth,2010,2010\nSouth,1990,1990", {"Depot", "2024", "2025"}},
           {"Depot,1,2,3\nNorth,7,2,9", {"Depot", "1", "2", "3"}},
           {"Tea,1,2,3\nCups,4,5,6", {"A", "B", "C", "D"}},
           {"Tea,10,20,30\nCups,4,9,6", {"A", "B", "C", "D"}}}) {
    EXPECT_EQ(names_in(read_csv(text)), names) << text;
  }
}

TEST_F(Layout, ATableOfTheSameShapeBelowIsItsOwn) {
  const Json teams =
      read_csv("Team,Budget\nA,10\nB,20\nC,5\n\nContact,Mobile\nBram Peeters,0471223344\n");
  EXPECT_EQ(teams["rows"], parsed(R"([["A",10],["B",20],["C",5]])"));
  EXPECT_EQ(read("S!A7:B7")["rows"], parsed(R"([["B***","***44"]])"));
  EXPECT_EQ(read_csv("Team,Budget\nA,10\n\nB,pending\nC,5\n")["total"], 3);
}

TEST_F(Layout, ARecordThatEqualsTheSumByChanceStays) {
  for (const auto& [rows, records] : std::map<std::string, int>{
           {"Acme,100\nTotal Energies,100\nBeta,50", 3},
           {"Acme,60\nBolt,40\nTotal Energies,100\nBeta,50\nTotal,250", 4},
           {"Acme,100\nLump sum,100", 2},
           {"Shell,50\nTotal,50\nEsso,70", 3},
           {"Acme,100\nTotal,100", 1},
           {"Acme,60\nBolt,40\nTotal wholesale,100", 2},
           {"a,1\nb,2\nNorth Total,3\nc,5\nSouth Total,5\nGrand Total,8", 3}}) {
    EXPECT_EQ(read_csv("Customer,Amount\n" + rows)["total"], records) << rows;
  }
}

TEST_F(Layout, ATotalDoesNotTakeTheRecordBesideIt) {
  const Json expected =
      parsed(R"([["N",10,"A",1],["S",20,"B",2],[null,null,"C",7],[null,null,"D",9]])");
  EXPECT_EQ(
      read_csv(
          "Region,Target,,Product,Price\nN,10,,A,1\nS,20,,B,2\nTotal,30,,C,7\n,,,D,9\n")["rows"],
      expected);
  EXPECT_EQ(
      read_csv("Region,Target,Product,Price\nN,10,A,1\nS,20,B,2\nTotal,30,C,7\n,,D,9\n")["rows"],
      expected);
  EXPECT_EQ(
      read_csv("Region,Target,,Product,Price\nN,10,,A,1\nS,20,,B,2\nW,5,,Total,3\n")["rows"][2],
      parsed(R"(["W",5,null,null])"));
  EXPECT_EQ(read_csv("Region,Plan,,Real\nN,10,,1\nS,20,,2\nTotal,30,,3\n")["total"], 2);
}

}  // namespace
}  // namespace erp_bridge::test
