#include "backends/sheets/diagnosis.h"

#include "backends/common/error.h"
#include "backends/sheets/protection.h"

namespace erp_bridge::sheets {
namespace {

using Level = Finding::Level;

void add_table(std::vector<Finding>& findings, const Tab& tab, const Table& table,
               const privacy::Policy& policy) {
  const auto add = [&](Level level, std::string text) {
    policy.scrub(text);
    findings.push_back({level, std::move(text)});
  };
  const Protection protection(tab, policy);
  if (const auto reason = protection.why_hidden(table)) {
    return add(Level::kNote, fmt::format("{}!{} is hidden because {}", tab.name,
                                         table.area.to_string(), *reason));
  }
  add(Level::kOk,
      fmt::format("{}!{}: {} rows.", tab.name, table.area.to_string(), table.lines.size()));
  for (const std::string& note : table.notes) add(Level::kWarning, note);
  for (const Column& column : table.columns) {
    const std::string name = tab.name + "." + column.name;
    const privacy::Decision decision = policy.decide(protection.subject(column));
    const auto& [data_class, reason] = column.classification;
    if (!decision.setting.empty()) {
      add(Level::kNote, fmt::format("{} is {}: named in {}", name, name_of(decision.treatment),
                                    decision.setting));
    } else if (data_class != privacy::DataClass::kOrdinary) {
      add(Level::kNote, fmt::format("{} is {}: class {}, because {}", name,
                                    name_of(decision.treatment), name_of(data_class), reason));
    }
    if (decision.treatment != privacy::Treatment::kShown) continue;
    if (!column.problem.empty()) add(Level::kProblem, name + ": " + column.problem);
    for (const std::string& note : column.notes) add(Level::kWarning, name + " " + note + ".");
  }
}

}  // namespace

std::vector<Finding> diagnose(Library& library, const privacy::Policy& policy, Timeout timeout) {
  std::vector<Finding> findings;
  const auto attempt = [&](auto&& work) {
    try {
      work(Deadline(timeout));
    } catch (const Error& error) {
      findings.push_back({Level::kProblem, error.what()});
    }
  };
  std::vector<Tab> tabs;
  attempt([&](const Deadline& deadline) {
    tabs = library.tabs(deadline);
    findings.push_back({tabs.empty() ? Level::kWarning : Level::kOk,
                        fmt::format("Sheets in {}: {}.", library.place(), tabs.size())});
  });
  for (const Tab& tab : tabs) {
    if (const auto reason = Protection(tab, policy).why_hidden()) {
      findings.push_back({Level::kNote, fmt::format("{} is hidden because {}", tab.name, *reason)});
      continue;
    }
    attempt([&](const Deadline& deadline) {
      const std::shared_ptr<const Sheet> sheet = library.sheet(tab, deadline);
      if (sheet->tables.empty()) findings.push_back({Level::kNote, tab.name + " is empty."});
      for (const Table& table : sheet->tables) {
        if (!table.is_preamble) add_table(findings, tab, table, policy);
      }
    });
  }
  return findings;
}

}  // namespace erp_bridge::sheets
