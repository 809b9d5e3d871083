#include <sys/stat.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

Json ask(Bridge& bridge, const std::string& query) {
  return bridge.call("search_knowledge_base", {{"query", query}});
}

Json sources(Bridge& bridge, const std::string& query) {
  return pluck(ask(bridge, query)["results"], "source");
}

std::string pdf_with(const std::string& text) {
  const std::string page = "BT /F 12 Tf 50 700 Td (" + text + ") Tj ET";
  return fmt::format(
      "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
      "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
      "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources"
      "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
      "4 0 obj <</Length {}>> stream\n{}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n",
      page.size(), page);
}

TEST(DemoHandbook, AnswersFromTheRightSection) {
  Bridge bridge({}, {"--demo"});
  const Json hit = ask(bridge, "how many sick days do I get")["results"][0];
  EXPECT_EQ(hit["source"], "leave-policy.md");
  EXPECT_EQ(hit["heading"], "Leave policy > Sick leave");
  EXPECT_TRUE(has(hit["text"].get<std::string>(), "12 paid sick days"));
  EXPECT_EQ(sources(bridge, "Where is my pay slip?")[0], "pay-and-benefits.md");
  EXPECT_EQ(sources(bridge, "How do I quit?")[0], "conduct.md");
}

TEST(DemoHandbook, SaysWhenItHasNoAnswer) {
  Bridge bridge({}, {"--demo"});
  for (const char* question : {"Do we offer pet insurance?", "What is the wifi password?",
                               "Who won the World Cup?", "what is it", "*", "\"\""}) {
    const Json result = ask(bridge, question);
    EXPECT_EQ(result["count"], 0) << question;
    EXPECT_TRUE(has(result["message"].get<std::string>(), "No document answers this"));
  }
  EXPECT_TRUE(has(ask(bridge, "pet insurance")["message"].get<std::string>(), "mentions: pet."));
}

TEST(DemoHandbook, AQuestionHasNoSyntax) {
  Bridge bridge({}, {"--demo"});
  const Json plain = ask(bridge, "sick days");
  for (const char* question :
       {"\"sick days", "sick* AND -days", "NOT (SÍCK:days)^", "sick'; --days"}) {
    EXPECT_EQ(ask(bridge, question), plain) << question;
  }
}

class Folder : public testing::Test {
 protected:
  Folder() { scratch.write("kb/HR/Café rules.md", "# Canteen\nAsk mia@example.com about soup."); }

  Variables settings() const {
    return {{"KB_DIR", scratch / "kb"}, {"DATA_DIR", scratch / "data"}};
  }
  std::string doctor(Variables more = {}) const {
    more.merge(settings());
    return run({{"doctor"}, more}).output;
  }

  ScratchDir scratch;
};

TEST_F(Folder, ChangesShowInTheVeryNextSearch) {
  Bridge bridge(settings());
  for (int i = 0; i < 3; ++i) EXPECT_EQ(sources(bridge, "kettle"), Json::array());
  scratch.write("kb/new/a.txt", "kettle");
  EXPECT_EQ(sources(bridge, "kettle"), Json{"new/a.txt"});
  scratch.write("kb/new/a.txt", "teapot");
  EXPECT_EQ(sources(bridge, "kettle"), Json::array());
  fs::rename(scratch / "kb/new", scratch / "kb/old");
  EXPECT_EQ(sources(bridge, "teapot"), Json{"old/a.txt"});
  fs::remove(scratch / "kb/old/a.txt");
  EXPECT_EQ(sources(bridge, "teapot"), Json::array());
}

TEST_F(Folder, FailsWhileItIsAwayAndRecovers) {
  Bridge bridge(settings());
  EXPECT_EQ(sources(bridge, "soup").size(), 1);
  fs::rename(scratch / "kb", scratch / "away");
  EXPECT_TRUE(
      has(bridge.error_of("search_knowledge_base", {{"query", "soup"}}), "Cannot read KB_DIR"));
  fs::rename(scratch / "away", scratch / "kb");
  EXPECT_EQ(sources(bridge, "soup").size(), 1);
}

TEST_F(Folder, HasAPrivateIndexOfItsOwn) {
  Bridge first(settings());
  EXPECT_EQ(sources(first, "soup").size(), 1);
  scratch.write("other/a.md", "kettle");
  Bridge second({{"KB_DIR", scratch / "other"}, {"DATA_DIR", scratch / "data"}});
  EXPECT_EQ(sources(second, "soup").size(), 0);
  EXPECT_EQ(sources(first, "soup").size(), 1);
  EXPECT_EQ(fs::status(scratch / "data/knowledge").permissions(), fs::perms::owner_all);
}

TEST_F(Folder, MasksContactDetailsInPassagesAndWholeDocuments) {
  Bridge bridge(settings());
  const Json hit = ask(bridge, "soup")["results"][0];
  EXPECT_EQ(hit["text"], "Ask m***@example.com about soup.");
  EXPECT_EQ(hit["uri"], "kb://HR/Caf%C3%A9%20rules.md");
  EXPECT_EQ(bridge.request("resources/list")["result"]["resources"][0]["uri"], hit["uri"]);
  EXPECT_EQ(
      bridge.request("resources/read", {{"uri", hit["uri"]}})["result"]["contents"][0]["text"],
      "# Canteen\nAsk m***@example.com about soup.");
}

TEST_F(Folder, GivesNothingThatIsOutsideOrHidden) {
  const fs::path outside = scratch.write("kb-private/secret.md", "zebra");
  scratch.write("kb/.git/secret.md", "zebra");
  scratch.write("kb/keys.pem", "zebra");
  fs::create_symlink(outside, scratch / "kb/link.md");
  fs::create_symlink("keys.pem", scratch / "kb/keys.md");
  fs::create_symlink(outside.parent_path(), scratch / "kb/door");
  Bridge bridge(settings());
  EXPECT_EQ(sources(bridge, "zebra"), Json::array());
  for (const std::string& name : std::vector<std::string>{
           "../kb-private/secret.md", "%2e%2e%2fkb-private/secret.md", outside, "link.md",
           "keys.md", "door/secret.md", ".git/secret.md", "keys.pem", "keys.pem%00.md", "HR", ""}) {
    const Json response = bridge.request("resources/read", {{"uri", "kb://" + name}});
    EXPECT_TRUE(has(response.dump(), "There is no document")) << name;
  }
}

TEST_F(Folder, RefusesToGiveAHugeDocumentWhole) {
  scratch.write("kb/huge.txt", std::string(3 << 20, 'x'));
  Bridge bridge(settings());
  EXPECT_TRUE(
      has(bridge.request("resources/read", {{"uri", "kb://huge.txt"}}).dump(), "more than 2 MB"));
}

TEST_F(Folder, UnreadableFilesAreNamedAndStopNothing) {
  scratch.write("kb/broken.docx", "not a zip");
  scratch.write("kb/old.doc", "");
  scratch.write("kb/~$lock.docx", "");
  ASSERT_EQ(::mkfifo((scratch / "kb/pipe.txt").c_str(), S_IRWXU), 0);
  Bridge bridge(settings());
  const Json result = ask(bridge, "soup");
  EXPECT_EQ(result["count"], 1);
  EXPECT_TRUE(has(result["message"].get<std::string>(), "could not be searched: 3"));
  const std::string report = doctor();
  EXPECT_TRUE(has(report, "Documents indexed: 1."));
  EXPECT_TRUE(has(report, "broken.docx is not searched: it is not an Office file"));
  EXPECT_TRUE(has(report, "old.doc is not searched"));
  EXPECT_TRUE(has(report, "pipe.txt is not searched"));
}

TEST_F(Folder, ReadsPdfsOncePdftotextIsThere) {
  scratch.write("kb/manual.pdf", pdf_with("Descale the kettle monthly."));
  scratch.write("kb/scan.pdf", pdf_with(""));
  scratch.write("kb/torn.pdf", "%PDF-");
  EXPECT_TRUE(has(doctor({{"PATH", scratch.path()}}), "Install poppler-utils"));
  if (!fs::exists("/usr/bin/pdftotext")) GTEST_SKIP() << "pdftotext is not installed";
  Bridge bridge(settings());
  EXPECT_EQ(ask(bridge, "descaling")["results"][0]["text"], "Descale the kettle monthly.");
  const std::string report = doctor();
  EXPECT_TRUE(has(report, "scan.pdf is not searched: it has no text"));
  EXPECT_TRUE(has(report, "torn.pdf is not searched: it is damaged"));
}

TEST_F(Folder, PhrasesAndCompoundsAreUnderstood) {
  scratch.write("kb/leave.md",
                "# Absence\n## Annual leave\nYou get 25 days of paid annual leave. Five may be "
                "carried over.\n## Parental leave\nPartners get 4 weeks.");
  scratch.write("kb/costs.md",
                "# Expenses\nKeep receipts for the car. Mileage is paid at 0.42 per km. No pet "
                "travels free.");
  scratch.write("kb/notice.md", "# Leaving\nNotice is one month. Pay day is the 25th.");
  Bridge bridge(settings());
  for (const auto& [question, heading] :
       Variables{{"how many vacation days do I get", "Absence > Annual leave"},
                 {"can I carry over holidays", "Absence > Annual leave"},
                 {"how much time off do I get", "Absence > Annual leave"},
                 {"what is the mileage rate", "Expenses"},
                 {"when is payday", "Leaving"},
                 {"paternity leave", "Absence > Parental leave"}}) {
    EXPECT_EQ(pluck(ask(bridge, question)["results"], "heading"), Json{heading}) << question;
  }
  EXPECT_EQ(sources(bridge, "carpet"), Json::array());
}

TEST_F(Folder, APdfKeepsItsTableRowsAndItsColumnsOfProse) {
  if (!fs::exists("/usr/bin/pdftotext")) GTEST_SKIP() << "pdftotext is not installed";
  const auto page_of = [](const std::vector<std::vector<std::string>>& rows, int width) {
    std::string text;
    for (int y = 700; const auto& row : rows) {
      for (int x = 50; const std::string& cell : row) {
        text += fmt::format(") Tj 1 0 0 1 {} {} Tm ({}", std::exchange(x, x + width), y, cell);
      }
      y -= 14;
    }
    return pdf_with(text);
  };
  scratch.write(
      "kb/a.pdf",
      page_of(
          {{"Limits"}, {}, {"City", "Hotel", "Meals"}, {"Paris", "", "55"}, {"Berlin", "150", ""}},
          150));
  scratch.write("kb/b.pdf",
                page_of({{"The kettle is descaled by the", "Bicycles are kept in the shed"},
                         {"person who opens the shop on", "behind the bakery, which is"},
                         {"the first day of each month.", "locked at the end of the day."}},
                        260));
  Bridge bridge(settings());
  EXPECT_EQ(ask(bridge, "hotel Paris")["results"][0]["text"],
            "| City | Hotel | Meals |\n| Paris | | 55 |\n| Berlin | 150 | |");
  EXPECT_TRUE(has(ask(bridge, "kettle")["results"][0]["text"].get<std::string>(),
                  "shop on\nthe first day of each month.\n\nBicycles"));
}

}  // namespace
}  // namespace erp_bridge::test
