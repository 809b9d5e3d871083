#include <algorithm>
#include <random>

#include "backends/common/text.h"
#include "backends/knowledge/analyzer.h"
#include "backends/knowledge/passages.h"
#include "tests/backends/office/zip_builder.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

using namespace knowledge;
using Lines = std::vector<std::string>;

Lines outline(std::string_view name, std::string bytes) {
  Lines lines;
  for (const Passage& passage : passages_of(parse_document(name, std::move(bytes)))) {
    lines.push_back(passage.heading + ": " + passage.text);
  }
  return lines;
}

std::string docx(const std::string& body) {
  return zip_of({{"_rels/.rels", link_to("officeDocument", "word/document.xml")},
                 {"word/_rels/document.xml.rels", link_to("styles", "styles.xml")},
                 {"word/styles.xml", R"(<w:styles><w:style w:styleId="Kop1">
                                        <w:name w:val="heading 1"/></w:style></w:styles>)"},
                 {"word/document.xml", "<w:document><w:body>" + body + "</w:body></w:document>"}});
}

std::string run_of(const std::string& text) { return "<w:r><w:t>" + text + "</w:t></w:r>"; }

TEST(Markdown, EachSectionIsAPassageUnderItsHeadings) {
  EXPECT_EQ(
      outline("a.md",
              "Intro\n\n# Leave\n## **Sick**\nTwelve.\n### Notes ###\nAsk.\n##Annual\n25.\n# End"),
      (Lines{": Intro", "Leave > Sick: Twelve.", "Leave > Sick > Notes: Ask.",
             "Leave > Annual: 25.", "End: End"}));
}

TEST(Markdown, KnowsFrontMatterUnderlinesAndCode) {
  EXPECT_EQ(
      outline("a.md",
              "---\ntitle: \"IT\"\n---\nSetup\n=====\n```\n# comment\n```\n#help is a channel"),
      Lines{"IT > Setup: ```\n# comment\n```\n#help is a channel"});
}

TEST(PlainText, HasATitleAndSubheadings) {
  EXPECT_EQ(
      outline(
          "a.txt",
          "Parking\n\nUse the yard.\n\nVisitors\nThey park at the gate and sign in at reception."),
      (Lines{"Parking: Use the yard.",
             "Parking > Visitors: They park at the gate and sign in at reception."}));
  EXPECT_EQ(outline("a.txt", "Staff may park in the\nyard."),
            Lines{": Staff may park in the\nyard."});
}

TEST(PlainText, WithoutATitleIsHeadedByItsFirstSentence) {
  EXPECT_EQ(outline("a.txt", "May I park? Yes. Use the yard."),
            Lines{"May I park?: May I park? Yes. Use the yard."});
}

TEST(PlainText, ReadsTheSameAsSavedOnAnySystem) {
  for (const char* file : {"# A\nb\nc\n", "\xEF\xBB\xBF# A\r\nb\r\nc\r\n", "# A\rb\rc"}) {
    EXPECT_EQ(outline("A.TXT", file), Lines{"A: b\nc"});
  }
  EXPECT_EQ(outline("a.txt", std::string("padded\0\0", 8)), Lines{": padded"});
  EXPECT_TRUE(has(message_of([] { outline("a.txt", "caf\xE9"); }), "Save it as UTF-8"));
}

TEST(Docx, GivesHeadingsTablesAndTheTextAsItNowStands) {
  const std::string cell = "<w:tc><w:p>" + run_of("Paris") + "</w:p></w:tc>";
  const std::string body =
      R"(<w:p><w:pPr><w:pStyle w:val="Kop1"/></w:pPr>)" + run_of("Hot") + run_of("els") +
      "</w:p><w:p>" + run_of("Up to") + run_of(" ") + "<w:del>" + run_of("90") + "</w:del><w:ins>" +
      run_of("140") + "</w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>draft</w:t></w:r></w:p>" +
      "<w:tbl><w:tr>" + cell + "<w:tc><w:p/></w:tc>" + cell + "</w:tr></w:tbl>";
  EXPECT_EQ(outline("a.docx", docx(body)), Lines{"Hotels: Up to 140\n\n| Paris | | Paris |"});
}

TEST(Docx, RefusesEndlessNesting) {
  std::string body;
  for (const char* tag : {"<w:sdt>", "</w:sdt>"}) {
    for (int i = 0; i < 50'000; ++i) body += tag;
  }
  EXPECT_TRUE(has(message_of([&] { outline("a.docx", docx(body)); }), "nested too deeply"));
}

TEST(Passages, AreBoundedAndLoseNoText) {
  const Lines pieces = {"word", "é", "日本語", " ", ". ", "\n", "\n\n", "4111 1111 1111 1111"};
  const auto without_gaps = [](std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    return text;
  };
  std::mt19937 random(7);
  for (size_t round = 0; round < 80; ++round) {
    std::string text;
    for (size_t n = random() % 6000; n > 0; --n)
      text += pieces[random() % (1 + round % pieces.size())];
    std::string joined;
    for (const Passage& passage : passages_of({text})) {
      ASSERT_LE(passage.text.size(), kLongestPassage);
      ASSERT_GT(utf8_length(passage.text), 0);
      ASSERT_FALSE(passage.text.starts_with("1111"));
      joined += passage.text;
    }
    ASSERT_EQ(without_gaps(joined), without_gaps(text));
  }
}

TEST(Analyzer, GivesOneTermForEachWayOfWritingAWord) {
  Analyzer analyzer;
  EXPECT_EQ(
      analyzer.terms_of("The CAFÉ’s e-mails, paid ﬁles; organised <b>401k</b> https://a.example/x"),
      analyzer.terms_of("cafe email pay file organize 401(k)"));
  EXPECT_EQ(analyzer.terms_of("What are the sick days? 病假"), (Lines{"sick", "day", "病", "假"}));
}

}  // namespace
}  // namespace erp_bridge::test
