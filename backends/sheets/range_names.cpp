#include "backends/sheets/range_names.h"

#include <algorithm>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge::sheets {
namespace {

std::optional<Target> only(const std::vector<Target>& found, std::string_view name) {
  if (found.size() < 2) return found.empty() ? std::nullopt : std::optional(found.front());
  std::vector<std::string_view> choices;
  choices.reserve(found.size());
  for (const Target& each : found) choices.push_back(each.tab->name);
  throw Refusal("'{}' is ambiguous; name one of these sheets: {}.", excerpt(name),
                excerpt(join(choices), 1000));
}

std::optional<Target> find_tab(const std::string& name, const std::vector<Tab>& tabs) {
  const std::string folded = fold(name);
  const auto is_it = [&](const std::string& other) { return fold(other) == folded; };
  std::vector<Target> by_name;
  std::vector<Target> by_alias;
  std::vector<Target> unreadable;  // Sales.xls must not stand in the way of Sales.xlsx
  for (const Tab& tab : tabs) {
    if (tab.name == name) return Target{&tab};
    if (is_it(tab.name)) by_name.push_back({&tab});
    if (std::ranges::any_of(tab.aliases, is_it)) {
      (tab.problem.empty() ? by_alias : unreadable).push_back({&tab});
    }
  }
  return only(!by_name.empty() ? by_name : !by_alias.empty() ? by_alias : unreadable, name);
}

// In the file of `near`, if that is given, and for choice on that tab.
std::optional<Target> find_range(std::string_view name, const std::vector<Tab>& tabs,
                                 const Tab* near) {
  const std::string folded = fold(name);
  std::vector<Target> found;
  for (const Tab& tab : tabs) {
    if (near != nullptr && tab.file != near->file) continue;
    for (const NamedRange& range : tab.ranges) {
      if (fold(range.name) != folded) continue;
      if (&tab == near) return Target{&tab, range.area};
      found.push_back({&tab, range.area});
    }
  }
  return only(found, name);
}

// As in Google Sheets, a bare name means the named range, and a quoted one the tab.
std::optional<Target> find_name(std::string_view text, const std::vector<Tab>& tabs) {
  const std::optional<Target> tab = find_tab(unquote_name(text), tabs);
  const auto range = find_range(text, tabs, tab ? tab->tab : nullptr);
  return range ? range : tab;
}

}  // namespace

std::optional<Target> resolve(std::string_view range, const std::vector<Tab>& tabs) {
  range = trim(range);
  if (const auto named = find_name(range, tabs)) return named;

  const size_t bang = range.rfind('!');
  if (bang == std::string_view::npos) {
    // Without its colon, Q5 is more likely a tab that does not exist than a cell.
    const auto area = range.find(':') != std::string_view::npos ? Area::parse(range) : std::nullopt;
    if (!area || tabs.empty() || tabs.front().file != tabs.back().file) return std::nullopt;
    return Target{&tabs.front(), *area};
  }
  const std::string name = unquote_name(range.substr(0, bang));
  const std::string_view cells = trim(range.substr(bang + 1));
  if (const auto in_book = find_tab(name + "/" + unquote_name(cells), tabs)) return in_book;
  const std::optional<Target> tab = find_tab(name, tabs);
  if (!tab) return std::nullopt;
  if (const auto area = Area::parse(cells)) return Target{tab->tab, *area};
  if (const auto named = find_range(cells, tabs, tab->tab)) return named;
  throw Refusal("'{}' is not a range of cells; write it as A1:C20, A:C or 2:20.", excerpt(cells));
}

}  // namespace erp_bridge::sheets
