#include <fmt/core.h>

#include "backends/privacy/classifier.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {
namespace {

std::optional<std::string> what_is_hidden(const Words& name, std::string_view where) {
  static const Terms payroll(
      "*payroll* *payslip* paystub paycheck payrun salary salaries wage compensation lohn* lohne "
      "gehalt gehalts* gehalter entgeltabrechnung* paie salaire nomina salario sueldo employeepay "
      "staffpay employeebonus employeebonuses verdienstabrechnung* remuneration remuneracion "
      "remuneraciones fichepaye fichespaye depaye bulletinspaye");
  static const Terms credentials(
      "*credential *password passwd secret *apikey accesskey privatekey token *accesstoken "
      "*authtoken *refreshtoken oauth* authsession loginsession djangosession passwort* passworter "
      "kennwort* zugangsdaten motdepasse motsdepasse identifiants contrasena credenciales");
  static const Terms harmless("tokenusage tokencount compensationclaim lohnfertig* lohnveredel*");
  const Words words = name.without(harmless);
  if (words.has(payroll)) return fmt::format("its {} says that it holds payroll", where);
  if (words.has(credentials)) return fmt::format("its {} says that it holds credentials", where);
  return std::nullopt;
}

}  // namespace

std::optional<std::string> why_hidden(std::string_view table) {
  return what_is_hidden(Words(table), "name");
}

std::optional<std::string> why_title_hides(std::string_view title) {
  static const Terms asides("incl include including excl exclude excluding without before after");
  Words words(title);
  while (const auto aside = words.find(asides)) words = words.before(*aside);
  return what_is_hidden(words, "title");
}

}  // namespace erp_bridge::privacy
