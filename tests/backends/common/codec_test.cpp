#include "backends/common/codec.h"

#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

enum class Size { kSmall, kExtraLarge };
constexpr auto enum_names(Size /*tag*/) { return names("small", "extra_large"); }

struct Line {
  Decimal quantity;
  static void fields(auto&& field) { field("quantity", &Line::quantity, "", {.min = 0}); }
};

struct Order {
  std::string code;
  int64_t limit = 20;
  std::optional<Size> size;
  std::optional<bool> rush;
  std::optional<Date> day;
  std::optional<std::vector<Line>> lines;

  static void fields(auto&& field) {
    field("code", &Order::code, "The order's code.", {.max = 4});
    field("limit", &Order::limit, "", {.min = 1, .max = 100, .defaulted = true});
    field("size", &Order::size, "");
    field("rush", &Order::rush, "");
    field("day", &Order::day, "");
    field("lines", &Order::lines, "", {.max = 2});
  }
};

std::string round_trip(std::string_view json, Input input = Input::kArguments) {
  return encode(decode<Order>(JsonDocument::parse(json).root(), input));
}

std::string complaint(std::string_view json, Input input = Input::kArguments) {
  return test::message_of([&] { round_trip(json, input); });
}

TEST(Codec, TheSchemaFollowsTheDeclaration) {
  EXPECT_EQ(schema<Order>(Direction::kInput),
            R"({"type":"object","properties":{)"
            R"("code":{"type":"string","maxLength":4,"description":"The order's code."},)"
            R"("limit":{"type":"integer","minimum":1,"maximum":100,"default":20},)"
            R"("size":{"type":"string","enum":["small","extra_large"]},"rush":{"type":"boolean"},)"
            R"("day":{"type":"string","pattern":"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"},)"
            R"("lines":{"type":"array","maxItems":2,"items":{"type":"object","properties":{)"
            R"("quantity":{"type":"number","minimum":0}},"required":["quantity"],)"
            R"("additionalProperties":false}}},"required":["code"],"additionalProperties":false})");
  EXPECT_TRUE(test::has(schema<Order>(Direction::kOutput), R"("required":["code","limit"]})"));
}

TEST(Codec, EveryMemberSurvivesARoundTrip) {
  const std::string json = R"({"code":"Küße","limit":5,"size":"small","rush":false,)"
                           R"("day":"2024-02-29","lines":[{"quantity":2.5}]})";
  EXPECT_EQ(round_trip(json), json);
}

TEST(Codec, TakesWhatHostsReallySend) {
  EXPECT_EQ(round_trip(R"({"code":42,"limit":" 5","size":"Extra Large","rush":"True",
                           "day":"2027-01-02T00:00:00Z","lines":"[{\"quantity\":\"2.50\"}]"})"),
            R"({"code":"42","limit":5,"size":"extra_large","rush":true,"day":"2027-01-02",)"
            R"("lines":[{"quantity":2.50}]})");
  EXPECT_EQ(round_trip(R"({"code":"A","limit":null,"size":"","day":null})"),
            R"({"code":"A","limit":20})");
  EXPECT_EQ(round_trip(R"("{\"code\":\"A\",\"limit\":5.0}")"), R"({"code":"A","limit":5})");
}

TEST(Codec, ErrorsNameTheArgumentAndTheValidValues) {
  EXPECT_EQ(complaint("{}"), "'code' is required. The order's code");
  EXPECT_EQ(
      complaint(R"({"code":"A","limt":1})"),
      "'limt' is unknown. Did you mean 'limit'? Valid names: code, limit, size, rush, day, lines");
  EXPECT_EQ(complaint(R"({"code":"A","limit":101})"),
            "'limit' must be an integer from 1 to 100, not 101");
  EXPECT_EQ(complaint(R"({"code":"A","size":"big"})"),
            "'size' must be one of small, extra_large, not \"big\"");
  EXPECT_EQ(complaint(R"({"code":"A","lines":[{"quantity":1},{"quantity":-1}]})"),
            "'lines[1].quantity' must be a number of at least 0, not -1");
}

TEST(Codec, RefusesWhatItWouldHaveToGuessOrCut) {
  for (const char* member :
       {R"("limit":2.5)", R"("limit":"1.000")", R"("limit":true)", R"("limit":1e300)",
        R"("limit":18446744073709551615)", R"("rush":2)", R"("day":"01/02/2027")",
        R"("day":"2027-02-30")", R"("day":"2027-01-02T15:00:00")", R"("code":1.10)",
        R"("code":"ABCDE")", R"("code":"A\u0000")", R"("lines":{})", R"("lines":[1,2,3])"}) {
    EXPECT_TRUE(test::has(complaint(fmt::format(R"({{"code":"A",{}}})", member)), " must be "))
        << member;
  }
}

TEST(Codec, RecordsMayHaveOtherKeysAndAreNeverQuoted) {
  EXPECT_EQ(round_trip(R"({"code":"A","colour":1})", Input::kRecords),
            R"({"code":"A","limit":20})");
  EXPECT_EQ(complaint(R"({"code":"A","day":"Maria"})", Input::kRecords),
            "'day' must be a real date as YYYY-MM-DD");
}

}  // namespace
}  // namespace erp_bridge
