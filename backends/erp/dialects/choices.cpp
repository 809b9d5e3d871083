#include "backends/erp/dialects/choices.h"

#include "backends/common/text.h"

namespace erp_bridge::erp {

std::string only_database(JsonView listed) {
  if (!listed.is_array() || listed.size() == 0) {
    throw Error(
        "The ERP does not list its databases; name yours in BACKEND_DATABASE, and check "
        "BACKEND_KIND if that is set.");
  }
  if (listed.size() == 1) return std::string(listed.at(0).string());
  std::vector<std::string_view> names;
  for (const JsonView name : listed.elements()) names.push_back(name.string());
  throw Error("The ERP has several databases ({}); name one in BACKEND_DATABASE.",
              excerpt(join(names), 200));
}

Company choose_company(const std::vector<Company>& companies, const std::string& wanted, Id own) {
  std::vector<Company> matches;
  std::vector<std::string> choices;
  for (const Company& company : companies) {
    const bool named = wanted == std::to_string(company.id) || fold(wanted) == fold(company.name);
    if (wanted.empty() ? company.id == own : named) matches.push_back(company);
    choices.push_back(fmt::format("{} (id {})", company.name, company.id));
  }
  if (matches.size() == 1) return matches.front();
  if (companies.empty() || wanted.empty()) {
    throw Error("The ERP login belongs to no company; give it one in the ERP.");
  }
  throw Error("BACKEND_COMPANY '{}' is not exactly one of this login's companies; choose from {}.",
              excerpt(wanted), excerpt(join(choices), 400));
}

}  // namespace erp_bridge::erp
