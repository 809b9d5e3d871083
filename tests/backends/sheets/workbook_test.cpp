#include <zip.h>

#include "backends/common/text.h"
#include "tests/backends/sheets/sheet_folder.h"

namespace erp_bridge::test {
namespace {

struct Book {
  std::vector<std::pair<std::string, std::string>> tabs;  // attributes, and rows
  std::string settings;                                   // more elements of the workbook
  std::string strings;
  std::vector<std::string> formats;  // of the styles from 2 on; style 1 is the built-in date
};

std::string link(const std::string& id, const std::string& kind, const std::string& part) {
  return fmt::format(R"(<Relationship Id="{}" Type="x/{}" Target="{}"/>)", id, kind, part);
}

std::string text(const std::string& value) {
  return R"(<c t="inlineStr"><is><t>)" + value + "</t></is></c>";
}
std::string number(const std::string& value, int style = 0) {
  return fmt::format(R"(<c s="{}"><v>{}</v></c>)", style, value);
}
std::string row(const std::string& cells) { return "<row>" + cells + "</row>"; }

class Workbook : public SheetFolder {
 protected:
  void save(const Book& book) const {
    Variables parts;
    std::string tabs;
    std::string links =
        link("s", "styles", "styles.xml") + link("t", "sharedStrings", "/xl/texts.xml");
    for (const auto& [attributes, rows] : book.tabs) {
      const std::string id = "tab" + std::to_string(parts.size());
      tabs += fmt::format(R"(<sheet {} r:id="{}"/>)", attributes, id);
      links += link(id, "worksheet", id);
      parts["xl/" + id] = rows.starts_with("<x:")
                              ? "<x:worksheet><x:sheetData>" + rows + "</x:sheetData></x:worksheet>"
                              : "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
    }
    std::string formats;
    std::string styles = R"(<xf numFmtId="0"/><xf numFmtId="14"/>)";
    for (int id = 164; const std::string& code : book.formats) {
      formats += fmt::format("<numFmt numFmtId='{}' formatCode='{}'/>", id, code);
      styles += fmt::format("<xf numFmtId='{}'/>", id++);
    }
    parts["_rels/.rels"] =
        "<Relationships>" + link("w", "officeDocument", "xl/workbook.xml") + "</Relationships>";
    parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
    parts["xl/workbook.xml"] =
        "<workbook><sheets>" + tabs + "</sheets>" + book.settings + "</workbook>";
    parts["xl/texts.xml"] = "<sst>" + book.strings + "</sst>";
    parts["xl/styles.xml"] = "<styleSheet><numFmts>" + formats + "</numFmts><cellXfs>" + styles +
                             "</cellXfs></styleSheet>";
    zip_t* archive = zip_open((folder / "Book.xlsx").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, content] : parts) {
      zip_file_add(archive, name.c_str(),
                   zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    }
    ASSERT_EQ(zip_close(archive), 0);
  }

  // What a cell under a header gives.
  Json value_of(const std::string& cell, Book book = {}) {
    book.tabs = {{"name='T'", row(text("Item") + text("Value")) + row(text("x") + cell)}};
    save(book);
    return read("Book")["rows"].back().back();
  }
};

TEST_F(Workbook, NumbersMeanWhatTheirFormatsSay) {
  for (const auto& [stored, format, expected] :
       std::vector<std::tuple<std::string, std::string, Json>>{
           {"0.30000000000000004", "General", 0.3},
           {"1.5E-3", "0.00E+00", 0.0015},
           {"123", "00000", "00123"},
           {"-5", R"(#,##0 "days";[Red]-0)", -5},
           {"0.25", "0%", 0.25},
           {"45352", R"([$-407]d\. mmmm yyyy;@)", "2024-03-01"},
           {"59", "dd/mm/yy", "1900-02-28"},
           {"45352.999999999", "yyyy-mm-dd hh:mm", "2024-03-02T00:00:00"},
           {"0.39583333333333331", "h:mm AM/PM", "09:30:00"},
           {"1.5", "[h]:mm", "36:00:00"}}) {
    EXPECT_EQ(value_of(number(stored, 2), {.formats = {format}}), expected) << format;
  }
  EXPECT_EQ(value_of(number("45352", 1)), "2024-03-01");
  EXPECT_EQ(value_of(number("43890", 1), {.settings = "<workbookPr date1904='1'/>"}), "2024-03-01");
}

TEST_F(Workbook, CurrenciesInFormatsAreKept) {
  save(
      {.tabs = {{"name='T'", row(text("One") + text("Two")) + row(number("1", 2) + number("1", 2)) +
                                 row(number("2", 2) + number("2", 3))}},
       .formats = {R"(#,##0.00\ [$€-407])", R"(_("$"* #,##0_))"}});
  const Json result = read("Book");
  EXPECT_EQ(result["columns"][0]["unit"], "€");
  EXPECT_EQ(result["rows"], parsed(R"([[1,"1 €"],[2,"2 $"]])"));
}

TEST_F(Workbook, EveryKindOfCellIsRead) {
  EXPECT_EQ(value_of("<c t='s'><v>1</v></c>",
                     {.strings = "<si><t/></si><si><r><t>A&amp;B</t></r><r><t> "
                                 "</t></r><r><t>C_x000A_D</t></r><rPh><t>hint</t></rPh></si>"}),
            "A&B C\nD");
  EXPECT_EQ(value_of("<c t='b'><v>1</v></c>"), true);
  EXPECT_EQ(value_of("<c><f>1+1</f><v>2</v></c>"), 2);
  EXPECT_EQ(value_of("<c t='e'><f>1/0</f><v>#DIV/0!</v></c>"), "#DIV/0!");
  EXPECT_EQ(value_of("<c t='str'><f>A9</f><v/></c>"), nullptr);
  EXPECT_EQ(value_of("<c t='d'><v>2024-03-01</v></c>"), "2024-03-01");
  EXPECT_EQ(value_of(text("1,234.50")), 1234.5);
  EXPECT_EQ(value_of(text("00123")), "00123");
}

TEST_F(Workbook, LongPrefixedAndSparseTabsAreRead) {
  std::string rows = row(text("N"));
  for (int n = 1; n <= 3000; ++n) rows += row(number(std::to_string(n))) + "<row/>\n";
  rows += "<row r='1048576'><c r='XFD1048576'><v>7</v></c></row>";
  save({.tabs = {{"name='T'", replace_all(replace_all(rows, "<", "<x:"), "<x:/", "</x:")}}});
  const Json last = bridge->call("sheets_read_range", {{"range", "T"}, {"offset", 2999}});
  EXPECT_EQ(last["rows"], parsed("[[3000,null],[null,7]]"));
}

TEST_F(Workbook, TabsAndNamedRangesAreFoundAndHiddenTabsAreNot) {
  const auto tab = [](const std::string& n) {
    return row(text("N")) + row(number(n)) + row(number(n + "0"));
  };
  save({.tabs = {{"name='Old' state='hidden'", tab("9")},
                 {"name='Q1'", tab("1")},
                 {"name=\"Jon's\"", tab("2")}},
        .settings =
            "<definedNames><definedName name='Last'>'Jon''s'!$A$3</definedName><definedName "
            "name='Kept'>Old!$A$2</definedName></definedNames>"});
  for (const auto& [range, first] : std::map<std::string, int>{{"Book", 1},
                                                               {"q1", 1},
                                                               {"Book!Q1", 1},
                                                               {"Book/Jon's", 2},
                                                               {"'Jon''s'!A3:A3", 20},
                                                               {"Last", 20},
                                                               {"Book.xlsx!Last", 20}}) {
    EXPECT_EQ(read(range)["rows"][0][0], first) << range;
  }
  EXPECT_TRUE(has(notes_in(read("Book")), "Book/Jon's"));
  EXPECT_TRUE(has(error_of("Kept"), "are: Book/Q1, Book/Jon's, Last."));
  restart({{"PII_COLUMNS", "book.n"}, {"PII_REVEAL", "q1.x"}});
  EXPECT_EQ(read("Last")["rows"][0][0], "***");
}

TEST_F(Workbook, FaultsAreNamed) {
  for (const auto& [cells, message] :
       Variables{{"<c><f>1+1</f><v/></c>", "A2 has never been calculated"},
                 {number("NaN"), "A2 should hold a number"},
                 {"<c t='s'><v>5</v></c>", "a text is missing"},
                 {"<c r='B2'><v>1</v></c><c r='A2'><v>1</v></c>", "out of order"},
                 {"<c>", "not XML"}}) {
    save({.tabs = {{"name='T'", row(text("N")) + row(cells)}}});
    EXPECT_TRUE(has(error_of("Book"), message));
  }
}

TEST_F(Workbook, TheTitleOfItsOnlyTabSaysWhatItHolds) {
  save({.tabs = {{"name='People'", row(text("Name")) + row(text("Bram Peeters"))}}});
  EXPECT_EQ(read("Book")["rows"], parsed(R"([["B***"]])"));
}

TEST_F(Workbook, DifferentCurrenciesAreNeverOne) {
  for (const auto& [first, second, rows] : std::vector<std::array<std::string, 3>>{
           {"0 [$€-407]", "[$￥-411]0", R"j([["1 €"],["2 ￥ (JPY)"]])j"},
           {"0 [$TRY]", "[$฿-41E]0", R"([["1 TRY"],["2 ฿"]])"},
           {"0 [$€-407]", R"("₫"0)", R"([["1 €"],["2 ₫"]])"},
           {"[$$-409]0", "[$$-1009]0", R"j([["1 $ (USD)"],["2 $ (CAD)"]])j"},
           {"[$$-409]0", R"("$"0)", "[[1],[2]]"},
           {"0 [$€-407]", "0 [$€-40C]", "[[1],[2]]"}}) {
    save({.tabs = {{"name='T'", row(text("Amount")) + row(number("1", 2)) + row(number("2", 3))}},
          .formats = {first, second}});
    EXPECT_EQ(read("Book")["rows"], parsed(rows)) << first << second;
  }
  value_of(number("5", 2), {.formats = {"0 [$THB]"}});
  EXPECT_EQ(read("Book")["columns"][1]["unit"], "THB");
}

TEST_F(Workbook, CodesStayAsTheyAreShown) {
  EXPECT_EQ(value_of(number("1234", 2), {.formats = {R"(00000\-0000)"}}), "00000-1234");
  EXPECT_EQ(value_of(number("7", 2), {.formats = {R"("INV-"0000)"}}), "INV-0007");
  EXPECT_EQ(value_of(number("1234", 2), {.formats = {R"(#\ ##0)"}}), 1234);
  save({.tabs = {{"name='T'", row(text("Post") + text("Price") + text("Account")) +
                                  row(text("4000.10") + text("2.50") + text("1.10")) +
                                  row(text("4000.1") + text("2.5") + text("1.25"))}}});
  EXPECT_EQ(read("Book")["rows"], parsed(R"([["4000.10",2.5,"1.10"],["4000.1",2.5,"1.25"]])"));
}

}  // namespace
}  // namespace erp_bridge::test
