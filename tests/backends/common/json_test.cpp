#include <nlohmann/json.hpp>
#include <random>

#include "backends/common/json_reader.h"
#include "backends/common/json_writer.h"
#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

TEST(JsonWriter, AnyTextComesBackTheSameOnOneLine) {
  std::mt19937 random(4);
  const std::vector<std::string> pieces = {
      "a", "\"", "\\", "\n", "\r", "\t", std::string(1, '\0'), "\x1F", "\x7F",
      "é", "山", "😀", "{",  ":",  "["};
  for (int i = 0; i < 500; ++i) {
    std::string text;
    for (size_t length = random() % 400; length > 0; --length)
      text += pieces[random() % pieces.size()];
    const std::string json =
        JsonWriter().begin_array().string(text).string(text).end_array().take();
    ASSERT_EQ(Json::parse(json), Json::array({text, text}));
    ASSERT_EQ(json.find('\n'), std::string::npos);
  }
}

TEST(JsonWriter, AnyBytesGiveValidJson) {
  EXPECT_EQ(JsonWriter().string("M\xFCller \xED\xA0\x80 \xE5\xB1").take(), "\"M�ller ��� ��\"");
  std::mt19937 random(5);
  for (int i = 0; i < 500; ++i) {
    std::string bytes(random() % 600, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    ASSERT_TRUE(Json::accept(JsonWriter().string(bytes).take()));
  }
}

TEST(JsonDocument, SaysWhatIsWrongWithoutQuoting) {
  const auto complaint = [](const std::string& text) {
    return test::message_of([&] { JsonDocument::parse(text, {.depth = 3, .values = 5}); });
  };
  EXPECT_EQ(complaint("[[[[1]]]]"), "is nested deeper than 3 levels");
  EXPECT_EQ(complaint("[1,2,3,4,5,6]"), "holds more than 5 values");
  EXPECT_EQ(complaint(R"({"secret": "ab)"), "is cut off before the JSON ends");
  EXPECT_EQ(complaint("[\"\xFF\"]"), "is not valid UTF-8 JSON (at byte 3)");
  EXPECT_EQ(complaint("[1e999]"), "holds a number that is out of range");
  EXPECT_EQ(complaint(std::string("{}\0{", 4)), "holds a NUL byte");
  EXPECT_EQ(JsonDocument::parse(R"(["[[[[\",,,,,,"])", {.depth = 1, .values = 1}).root().size(), 1);
}

TEST(JsonView, NamesAMemberOfTheWrongType) {
  const JsonDocument document = JsonDocument::parse(R"({"total": false})");
  EXPECT_EQ(test::message_of([&] { document.root()["total"].decimal(); }),
            "'total' is not an exact number");
  EXPECT_EQ(test::message_of([&] { document.root()["a"]["b"].string(); }), "'b' is missing");
}

}  // namespace
}  // namespace erp_bridge
