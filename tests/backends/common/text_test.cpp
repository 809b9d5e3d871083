#include "backends/common/text.h"

#include "backends/common/date.h"
#include "backends/common/http_client.h"
#include "backends/common/secret.h"
#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

TEST(Text, FoldsCaseAndAccents) {
  EXPECT_EQ(fold("MÜLLER Straße Crème"), "muller strasse creme");
  EXPECT_EQ(fold("山田"), "山田");
}

TEST(Text, AnExcerptIsOneHarmlessLine) {
  EXPECT_EQ(excerpt(" a\r\nb\x1B[2J\xFF"), "a b [2J�");
  EXPECT_EQ(excerpt("éééé", 2), "éé…");
  EXPECT_EQ(excerpt("pay to BE68 5390 0754 7034 now", 24), "pay to…");
  EXPECT_EQ(excerpt("write to maria@example.com", 20), "write to…");
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string_view> known = {"max_rows", "partner_id", "id"};
  EXPECT_EQ(nearest("MAX_ROW", known), "max_rows");
  EXPECT_EQ(nearest("partnerId", known), "partner_id");
  EXPECT_EQ(nearest("colour", known), std::nullopt);
  EXPECT_EQ(nearest("x", known), std::nullopt);
}

TEST(Secret, IsHiddenHoweverAServerEscapesIt) {
  const std::vector<Secret> secrets = {Secret(R"(p"w\ü&')")};
  for (const char* echoed :
       {R"(p"w\ü&')", R"(p\"w\\\u00fc&')", R"(p\"w\\ü&')", R"(p"w\\ü&\')", "p%22w%5C%C3%BC%26'"}) {
    EXPECT_EQ(hide_secrets(fmt::format("bad {}!", echoed), secrets), "bad [hidden]!");
  }
}

TEST(Date, EveryDayOfFourCenturiesSurvivesText) {
  const Date first = Date::parse("1800-01-01").value();
  for (int day = 0; day < 146'097; day += 13)
    ASSERT_EQ(Date::parse((first + day).to_string()), first + day);
  EXPECT_EQ((first + 146'097).to_string(), "2200-01-01");
  for (const char* text : {"2100-02-29", "2027-13-01", "0000-01-01", "2027-1-2", "2027-0x-01"}) {
    EXPECT_FALSE(Date::parse(text)) << text;
  }
}

TEST(Url, SplitsAndRefuses) {
  const Url url = Url::parse("HTTPS://[::1]:8443/a/b?key=s#c");
  EXPECT_EQ(url.origin + " " + url.path + " " + url.query + " " + url.fragment,
            "https://[::1]:8443 /a/b key=s c");
  EXPECT_EQ(url.shown(), "https://[::1]:8443/a/b");
  for (const char* text : {"erp.example", "ftp://a", "http://", "http://a:0", "http://a:b",
                           "http://a/\r\nX: y", "http://ann:secret@a"}) {
    EXPECT_FALSE(test::has(test::message_of([&] { Url::parse(text); }), "secret")) << text;
  }
}

}  // namespace
}  // namespace erp_bridge
