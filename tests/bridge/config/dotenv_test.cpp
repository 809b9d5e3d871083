#include "bridge/config/dotenv.h"

#include <random>

#include "backends/common/text.h"
#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

using namespace std::string_literals;

std::string read(std::string_view text) {
  std::vector<std::string> parts;
  for (const FileEntry& entry : parse_dotenv(text, ".env")) {
    parts.push_back(fmt::format("{}:{}=<{}>", entry.line, entry.name, entry.value));
  }
  return join(parts, " ");
}

TEST(Dotenv, ReadsAFileAsPeopleSaveIt) {
  EXPECT_EQ(read("\xEF\xBB\xBF"
                 "A=1\r\n\r\n  # caf\xE9\r\n\texport  B = two words \rC=3 # why"),
            "1:A=<1> 4:B=<two words> 5:C=<3>");
}

TEST(Dotenv, KeepsAPasswordWhole) {
  EXPECT_EQ(read(R"(P="a #b $HOME ${X}" # note)"), "1:P=<a #b $HOME ${X}>");
  EXPECT_EQ(read(R"(P='a"b\')"), R"(1:P=<a"b\>)");
  EXPECT_EQ(read(R"(P="C:\new\"x\\")"), R"(1:P=<C:\new"x\>)");
  EXPECT_EQ(read("P=#pass#word=$1"), "1:P=<#pass#word=$1>");
  EXPECT_EQ(read("P= # not set\nQ=''"), "1:P=<> 2:Q=<>");
  EXPECT_EQ(read("P=\"two\nlines\"\nQ=1"), "1:P=<two\nlines> 3:Q=<1>");
}

TEST(Dotenv, NamesTheLineButNeverTheValue) {
  for (const auto& [text, fault] : std::vector<std::pair<std::string, std::string>>{
           {"A=1\nhunter2", ".env:2: this line is not NAME=value"},
           {"A=1\nP=\"hunter2\nB=2", ".env:2: this line opens a quote"},
           {"P='hunter2'x", ".env:1: this line has text after its closing quote"},
           {"P=“hunter2”", "typographic quote"},
           {"P=hunter2\xE9", "save the file as UTF-8"},
           {"\xFF\xFEP\0=\0"s, "save it as UTF-8"}}) {
    const std::string message = test::message_of([&text = text] { read(text); });
    EXPECT_TRUE(test::has(message, fault));
    EXPECT_FALSE(test::has(message, "hunter2"));
  }
}

TEST(Dotenv, AnyValueSurvivesDoubleQuotes) {
  std::mt19937 random(7);
  const std::string_view alphabet = "ab #$'\"\\=\n{}";
  for (int i = 0; i < 2000; ++i) {
    std::string value(random() % 12, ' ');
    for (char& c : value) c = alphabet[random() % alphabet.size()];
    const std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
    ASSERT_EQ(parse_dotenv("P=\"" + escaped + "\" # c\nQ=1", "").at(0).value, value);
  }
}

}  // namespace
}  // namespace erp_bridge
