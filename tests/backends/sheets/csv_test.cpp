#include <random>

#include "backends/common/text.h"
#include "tests/backends/sheets/sheet_folder.h"

namespace erp_bridge::test {
namespace {

using Csv = SheetFolder;

TEST_F(Csv, ReadsUtf16ThatSaysSo) {
  using namespace std::string_literals;
  EXPECT_EQ(read_csv("\xFF\xFEI\0\t\0N\0\n\0\xE9\0\t\0"
                     "5\0"s)["rows"],
            parsed(R"([["é",5]])"));
  EXPECT_EQ(read_csv("\xFE\xFF\0I\0,\0N\0\n\0\xE9\0,\0"
                     "5"s)["rows"],
            parsed(R"([["é",5]])"));
  EXPECT_TRUE(has(error_of_csv("\xFF\xFEI\0\n"s), "not UTF-8"));
}

TEST_F(Csv, ReadsWhatExcelExportsInOtherFormatsAndLanguages) {
  EXPECT_EQ(
      read_csv(
          "Code;Day;Amount;Paid\n=\"00123\";5. März 2026;1.200,- €;WAHR\n"
          "=\"00124\";17 févr. 2026; -   € ;FALSCH\n=\"00125\";05-Jan-26;-3,- €;WAHR\n")["rows"],
      parsed(R"([["00123","2026-03-05",1200,true],["00124","2026-02-17",0,false],
                       ["00125","2026-01-05",-3,true]])"));
  const Json short_years = read_csv("Day,Amount\n1/5/26,1\n2/17/26,2\n");
  EXPECT_EQ(short_years["rows"][0][0], "1/5/26");
  EXPECT_TRUE(has(notes_in(short_years), "two-digit years"));
}

TEST_F(Csv, FilesAsPeopleSaveThemGiveTheRowsOfACleanOne) {
  const std::string clean =
      "Code,Item,Day,Amount\n00123,Café,2024-01-31,1234.5\n10456,Tea,2024-02-01,-20\n";
  const std::string header = clean.substr(0, clean.find('\n') + 1);
  const std::string body = clean.substr(header.size());
  for (const std::string& text : std::vector<std::string>{
           clean,
           "\xEF\xBB\xBF" + replace_all(clean, "\n", "\r\n"),
           replace_all(clean, "\n", "\r"),
           replace_all(clean, "\n", "\r\r\n"),
           replace_all(clean, "\n", ",\n,,,,\n \n"),
           replace_all(clean, ",", "\t"),
           replace_all(clean, ",", " | "),
           replace_all(clean, "é", "e\u0301\u00A0"),
           "sep=;\r\n" + replace_all(clean, ",", ";"),
           "Sales, first quarter\n\n" + clean,
           "Address report,,,\n" + clean,
           "Company,Acme\nExported,2024-05-01\n" + clean,
           "Article,,Sale,\n" + clean,
           "Acme, Ghent\nSales, net\nJan, 2024\n" +
               replace_all(replace_all(replace_all(clean, ",", ";"), ".", ","), "-20", "-20,0"),
           "Acme,Sales,Page 1\nFrom,2024-01-01,\n" + clean,
           replace_all(clean, "-20", "－２０"),
           "Code,Item,Day,Amount\n-,,,EUR\n" + body,
           "```csv\n" + clean + "```\n",
           "Code,Item,Day,Amount\n,,,(net)\n" + body,
           clean + "Total,,,1214.50\n",
           clean + "\n,,,1214.50\n",
           replace_all(header, ",", ";") +
               "00123;Café;31.01.2024;1.234,50\n10456;Tea;01.02.2024;20,00-",
           replace_all(header, ",", ";") +
               "00123;Café;31/01/2024;1\u202F234,5 €\n10456;Tea;1/2/2024;−20€",
           header + "00123,Café,1/31/2024,\"$1,234.50\"\n10456,Tea,2/1/2024,($20.00)",
           header + "00123,Café,31 Jan 2024,1.2345E+03\n10456,Tea,\"Feb 1, 2024\",-20.0",
       }) {
    const Json result = read_csv(text);
    EXPECT_EQ(names_in(result), Json({"Code", "Item", "Day", "Amount"})) << text;
    EXPECT_EQ(result["rows"],
              parsed(R"([["00123","Café","2024-01-31",1234.5],["10456","Tea","2024-02-01",-20]])"))
        << text;
  }
}

TEST_F(Csv, AmountsSurviveEveryLocale) {
  std::mt19937 random(7);
  for (const auto& [separator, decimal, thousands] :
       std::vector<std::array<std::string, 3>>{{",", ".", ","},
                                               {",", ",", "."},
                                               {";", ",", "."},
                                               {";", ".", "'"},
                                               {"\t", ",", "\u00A0"},
                                               {";", ",", ""}}) {
    std::string text = "Whole" + separator + "Amount\n";
    Json expected;
    for (int row = 0; row < 100; ++row) {
      const uint64_t whole = random() % (uint64_t{10} << (row % 28));
      const uint64_t cents = random() % 100;
      std::string digits = std::to_string(whole);
      for (int at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3)
        digits.insert(at, thousands);
      text += fmt::format("\"{0}\"{1}\"-{0}{2}{3:02}\"\n", digits, separator, decimal, cents);
      expected.push_back({whole, parsed(fmt::format("-{}.{:02}", whole, cents))});
    }
    EXPECT_EQ(read_csv(text)["rows"], expected) << separator << decimal << thousands;
  }
}

TEST_F(Csv, WhatOnlyLooksLikeANumberStaysText) {
  for (const std::string cell :
       {"007", "12E3", "12345678901234567", "1.2.3", "1,23,4", "3-4", "EUR-2024", "(5", "5 kg",
        "=1+1", "2024-03", "1/2", "12\" pizza", "1e400"}) {
    EXPECT_EQ(read_csv("Item;Value\nx;" + cell)["rows"][0][1], cell);
  }
}

TEST_F(Csv, OtherValuesAreTyped) {
  const Json result =
      read_csv("Share,Paid,At,Price,Mixed\n12.5%,TRUE,1/31/2024 9:05 PM,€ 5,$1\n7%,false,,n/a,€2");
  EXPECT_EQ(result["rows"],
            parsed(R"([[0.125,true,"2024-01-31T21:05:00",5,"$1"],[0.07,false,null,"n/a","€2"]])"));
  EXPECT_EQ(result["columns"][3], Json({{"name", "Price"}, {"type", "number"}, {"unit", "€"}}));
  EXPECT_TRUE(has(notes_in(result), "D3"));
  EXPECT_TRUE(has(notes_in(result), "several currencies"));
  EXPECT_EQ(read_csv("Amount\n12,5\n13,25\n")["rows"], parsed("[[12.5],[13.25]]"));
  EXPECT_EQ(read_csv("At,N\n2026-01-31 09:30 5,1\n")["rows"][0][0], "2026-01-31 09:30 5");
}

TEST_F(Csv, AnAmbiguousNumberIsRefusedUntilTheMarkIsSet) {
  const std::string error = error_of_csv("Item;Amount\r\n\r\nTea;12\r\nCoffee;1.234\r\n");
  EXPECT_TRUE(has(error, "B4 is ambiguous"));
  EXPECT_FALSE(has(error, "1.234"));
  EXPECT_EQ(read("S!A:A")["total"], 2);
  folder.write("T.csv", "Item,Qty\nTea,\"1,200\"\n");
  EXPECT_EQ(read("T")["rows"][0][1], 1200);
  EXPECT_TRUE(has(notes_in(read("T")), "separating thousands"));
  restart({{"SHEETS_DECIMAL_MARK", "comma"}});
  EXPECT_EQ(read("S")["rows"][1][1], 1234);
  EXPECT_EQ(read("T")["rows"][0][1], 1.2);
  EXPECT_EQ(read_csv("Item,Weight\nTea,1.234\n")["rows"][0][1], 1.234);
}

TEST_F(Csv, AmbiguousDatesAreGivenAsTypedWithANote) {
  const Json result = read_csv("Day,N\n01/02/2024,1\n03/04/2024,2\n");
  EXPECT_EQ(result["rows"][0][0], "01/02/2024");
  EXPECT_TRUE(has(notes_in(result), "in A2 the day or the month"));
}

TEST_F(Csv, BrokenFilesNameTheirFault) {
  EXPECT_TRUE(has(error_of_csv("A,B\nAcme, Inc,5\nBolt,6\n"), "row 2 has 3 fields"));
  EXPECT_TRUE(has(error_of_csv("A,B\nx,1\n\"open,2\ny,3\n"), "row 3 is never closed"));
  EXPECT_TRUE(has(error_of_csv("A,B\n\"Best\" tea,2\n\"y\",3\n"), "row 2"));
  EXPECT_TRUE(has(error_of_csv("A,B\nCaf\xE9,1\n"), "line 2 is not UTF-8"));
  EXPECT_TRUE(has(error_of_csv(std::string(20'000, ',') + "x"), "columns"));
  EXPECT_TRUE(has(notes_in(read_csv("")), "empty"));
}

TEST_F(Csv, AnyJumbleGivesEvenRowsOrAMessage) {
  const std::vector<std::string> pieces = {",",   ",",     ";",      "\n", "\n",       "\n\n", "\"",
                                           "a",   "Total", "Salary", "1",  "2024",     ".",    "-",
                                           "---", "€",     "%",      "e+", "1/2/2024", " ",    "("};
  std::mt19937 random(3);
  for (int round = 0; round < 1500; ++round) {
    std::string text;
    for (size_t count = random() % 40; count > 0; --count) text += pieces[random() % pieces.size()];
    folder.write("S.csv", text);
    bridge->start("sheets_read_range", {{"range", round % 2 == 0 ? "S" : "S!B1:C3"}});
    const Json result = bridge->next_message()["result"];
    if (result["isError"] == true) {
      ASSERT_TRUE(has(result["content"][0]["text"].get<std::string>(), "he sheet 'S'")) << text;
      continue;
    }
    const Json& page = result["structuredContent"];
    for (const Json& row : page["rows"]) ASSERT_EQ(row.size(), page["columns"].size()) << text;
  }
}

}  // namespace
}  // namespace erp_bridge::test
