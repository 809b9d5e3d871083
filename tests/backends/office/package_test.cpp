#include "backends/office/package.h"

#include <random>

#include "backends/office/long_list.h"
#include "tests/backends/office/zip_builder.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

using namespace std::literals;
using office::Package;

std::string bytes_of(office::Package& package, const std::string& part) {
  std::string bytes;
  package.read(part, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

TEST(Package, FollowsRelativeAndAbsoluteLinks) {
  Package package(zip_of({{"_rels/.rels", link_to("officeDocument", "/xl/workbook.xml")},
                          {"xl/_rels/workbook.xml.rels", link_to("worksheet", "../xl/one.xml")},
                          {"XL/One.xml", R"(<x:a><x:t r:id="7"> </x:t></x:a>)"}}));
  const auto links = package.relationships(package.main_part());
  ASSERT_EQ(links.size(), 1);
  EXPECT_EQ(links[0].kind, "worksheet");
  const auto sheet = package.xml(links[0].part);
  const auto text = office::child(sheet.document_element(), "t");
  EXPECT_STREQ(text.child_value(), " ");
  EXPECT_EQ(office::attribute(text, "id").as_int(), 7);
}

TEST(Package, SaysWhatKindOfFileItCannotOpen) {
  const auto error_of = [](const std::string& file) {
    return message_of([&] { Package(file).main_part(); });
  };
  const auto compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"s;
  EXPECT_TRUE(has(error_of(""), "not an Office file"));
  EXPECT_TRUE(has(error_of(compound), "Office 97-2003"));
  EXPECT_TRUE(
      has(error_of(compound + "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"s), "password"));
  EXPECT_TRUE(has(error_of(zip_of({{"a", "b"}})), "a zip archive but not"));
  EXPECT_TRUE(has(error_of(zip_of({{"a", "b"}}).substr(0, 40)), "damaged"));
}

TEST(Package, LimitsWhatAllPartsTogetherUnpackTo) {
  const std::string part(600'000, 'x');
  Package package(zip_of({{"a", part}, {"b", part}}), 1 << 20);
  EXPECT_EQ(bytes_of(package, "a"), part);
  EXPECT_TRUE(has(message_of([&] { bytes_of(package, "b"); }), "limit of 1 MB"));
}

TEST(Package, ADamagedByteNeverGivesOtherContent) {
  std::mt19937 random(4);
  std::string part;
  for (int i = 0; i < 200; ++i) part += std::to_string(random());
  const std::string file = zip_of({{"a", part}});
  int refused = 0;
  for (int i = 0; i < 500; ++i) {
    std::string damaged = file;
    char& byte = damaged[random() % file.size()];
    byte = static_cast<char>(byte ^ (1 << random() % 8));
    try {
      Package package(damaged, 1 << 20);
      EXPECT_EQ(bytes_of(package, "a"), part);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 250);
}

TEST(LongList, GivesEveryItemWhereverAPieceEnds) {
  std::string rows;
  constexpr int kRows = 2000;
  for (int i = 0; i < kRows; ++i) rows += fmt::format("<x:row r='{}'><x:c/></x:row>", i);
  const std::string list = "<x:sheetData>" + rows + "</x:sheetData><x:rowBreaks/></x:tab>";
  constexpr size_t kPiece = 32 << 10;
  for (const size_t to_edge : {kPiece, 2 * kPiece - rows.size() + 20}) {
    for (size_t shift = 0; shift < 70; ++shift) {
      Package package(zip_of({{"tab", "<x:tab>" + std::string(to_edge - shift, ' ') + list}}));
      int next = 0;
      office::for_each_item(
          package, {"tab", "sheetData", "row"}, Deadline(Timeout{60, "the test"}),
          [&](pugi::xml_node row) { ASSERT_EQ(row.attribute("r").as_int(), next++); });
      ASSERT_EQ(next, kRows) << to_edge - shift;
    }
  }
}

}  // namespace
}  // namespace erp_bridge::test
