#include "backends/sheets/protection.h"

#include <algorithm>
#include <filesystem>

namespace erp_bridge::sheets {

using privacy::Treatment;

Protection::Protection(const Tab& tab, const privacy::Policy& policy)
    : policy_(policy), names_(tab.aliases) {
  names_.insert(names_.begin(), tab.name);
  if (!tab.file.empty()) names_.push_back(std::filesystem::path(tab.file).stem());
}

bool Protection::is_revealed() const {
  return std::ranges::any_of(names_, [&](const std::string& name) {
    const privacy::Decision decision = policy_.decide({.name = name});
    return decision.treatment == Treatment::kShown && !decision.setting.empty();
  });
}

std::optional<std::string> Protection::why_hidden(const Table& table) const {
  return is_revealed() ? std::nullopt : table.hidden;
}

std::optional<std::string> Protection::why_hidden() const {
  if (is_revealed()) return std::nullopt;
  for (const std::string& name : names_) {
    if (auto reason = privacy::why_hidden(name)) return reason;
  }
  return std::nullopt;
}

privacy::Column Protection::subject(const Column& column) const {
  const privacy::DataClass data_class = column.classification.data_class;
  privacy::Column chosen{names_.front(), column.name, data_class, false};
  const privacy::Decision usual = policy_.decide({"", "", data_class});
  // An entry that names this column decides, and one that protects it beats one that reveals it.
  for (const std::string* name : {&column.name, &column.header}) {
    const privacy::Decision bare = policy_.decide({"", *name, data_class});
    if (bare.setting != usual.setting && policy_.decide(chosen).setting == usual.setting)
      chosen.name = *name;
    for (const std::string& table : names_) {
      const privacy::Column candidate{table, *name, data_class, false};
      const privacy::Decision decision = policy_.decide(candidate);
      if (decision.setting == bare.setting) continue;
      if (decision.treatment != Treatment::kShown) return candidate;
      chosen = candidate;
    }
  }
  return chosen;
}

}  // namespace erp_bridge::sheets
