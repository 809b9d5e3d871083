#include "backends/common/text.h"
#include "backends/sheets/range_names.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

using namespace sheets;

const std::vector<Tab> kTabs = {
    {.name = "Plan/Jon's Data", .aliases = {"Jon's Data"}, .ranges = {{"Goals", {2, 9, 1, 3}}}},
    {.name = "Plan/Q1", .aliases = {"Q1", "Plan"}, .ranges = {{"Goals", {1, 4, 2, 2}}}},
    {.name = "Café!", .aliases = {"Q1"}}};

std::optional<Target> resolved(std::string_view range, const std::vector<Tab>& tabs) {
  return unless_refused([&] { return resolve(range, tabs); }).value_or(std::nullopt);
}

void check_cells(std::string_view text) {
  if (const auto address = Address::parse(text)) {
    const std::string written = address->to_string();
    const auto again = Address::parse(written);
    require(again && again->column == address->column && again->row == address->row,
            "an address reads back as it was written", written);
  }
  const auto area = Area::parse(text);
  if (!area) return;
  require(area->has_row(area->first_row) && area->has_column(area->first_column) &&
              area->intersection({}) == area,
          "an area has cells, and all are on the sheet");
  const Area closed = area->intersection({.last_column = kMaxColumns});
  require(Area::parse(closed.to_string()) == closed, "an area reads back as it was written");
  require(Area::parse(ascii_lower(text)) == area, "case does not matter");
  const auto target = resolved("Plan/Q1!" + std::string(text), kTabs);
  require(target && target->tab == &kTabs[1] && target->area == area, "cells can follow a tab");
}

void check_as_name(const std::string& name) {
  require(unquote_name(quote_name(name)) == name, "a name reads back from its quotes");
  const std::vector<Tab> tabs = {{.name = name}, {.name = name + "2"}};
  const auto target = resolved(quote_name(name) + "!B2:C3", tabs);
  require(target && target->tab == tabs.data() && target->area == Area{2, 3, 2, 3},
          "any tab can be named in quotes");
}

}  // namespace

void check(std::string_view input) {
  check_cells(input);
  check_as_name(std::string(input));
  if (const auto target = resolved(input, kTabs)) {
    const auto padded = resolved(fmt::format(" {}\n", input), kTabs);
    require(padded && padded->tab == target->tab && padded->area == target->area,
            "blanks around a range do not matter");
  }
}

}  // namespace erp_bridge::fuzz
