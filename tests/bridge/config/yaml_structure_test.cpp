#include "backends/common/codec.h"
#include "bridge/config/yaml_file.h"
#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

struct Shift {
  std::string code;
  std::vector<int64_t> hours;

  static void fields(auto&& field) {
    field("code", &Shift::code, "");
    field("hours", &Shift::hours, "", {.defaulted = true});
  }
  void validate() const {
    if (code == "x") throw BadValue("x is taken").at("code");
  }
};

using Shifts = std::map<std::string, Shift>;

Shifts read(const YamlStructure& structure) {
  return Codec<Shifts>::read(JsonDocument::parse(structure.json()).root(), {}, {.key = "shifts"});
}

std::string complaint(const std::string& yaml) {
  const YamlStructure structure = parse_yaml_settings(yaml, "").at(0).structure.value();
  try {
    read(structure);
  } catch (const BadValue& error) {
    return fmt::format("{}: {}", structure.line_of(error.path), error.what());
  }
  return "";
}

TEST(YamlStructure, TheDeclaredTypeDecidesWhatAScalarMeans) {
  const auto entries = parse_yaml_settings("shifts:\n  early: {code: 007, hours: [06, 7]}", "");
  const Shift early = read(entries.at(0).structure.value()).at("early");
  EXPECT_EQ(early.code, "007");
  EXPECT_EQ(early.hours, (std::vector<int64_t>{6, 7}));
}

TEST(YamlStructure, AFaultIsTracedToItsLine) {
  const std::string start = "shifts:\n  early:\n    code: a\n  late:\n";
  EXPECT_EQ(complaint(start + "    code: b\n    hours:\n      - 1\n      - two"),
            "8: 'shifts.late.hours[1]' must be an integer, not \"two\"");
  EXPECT_EQ(complaint(start + "    hours: []"), "4: 'shifts.late.code' is missing");
  EXPECT_EQ(complaint(start + "    hours: []\n    code: x"), "6: in 'shifts.late', x is taken");
  EXPECT_TRUE(complaint(start + "    code: b\n    huors: []")
                  .starts_with("6: 'shifts.late.huors' is unknown"));
  EXPECT_EQ(test::message_of([&] { parse_yaml_settings(start + "  early: {}", "f"); }),
            "f:5: 'shifts.early' is given twice.");
}

}  // namespace
}  // namespace erp_bridge
