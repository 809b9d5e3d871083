#include "backends/privacy/subject.h"

#include <algorithm>

#include "backends/privacy/sampled_values.h"
#include "backends/privacy/written_names.h"

namespace erp_bridge::privacy {

const Terms kPeople(
    "*employee emp staff personnel person persona personne personen user contact member patient "
    "student teacher pupil applicant candidate worker driver doctor physician nurse agent rep "
    "representative *salesperson salespeople salesman cashier clerk barista technician manager "
    "supervisor owner holder *cardholder guest passenger visitor subscriber donor volunteer "
    "recipient attendee participant spouse parent mother father guardian kin assignee approver "
    "instructor lead *mitarbeiter* *ansprechpartner* *benutzer nutzer kontakt kontakte mitglied* "
    "patienten angestellte* *inhaber *verkaufer *bearbeiter fahrer empfanger employe salarie "
    "utilisateur membre vendeur responsable titulaire destinataire eleve empleado trabajador "
    "trabajadores usuario contacto miembro paciente vendedor vendedores titular destinatario "
    "alumno reviewer payer beneficiary therapist dentist arzt arzte aerzte collaborateur medecin "
    "commerciaux *people dependent dependant resident bewerber* adherent inquilino locataire "
    "medico");
const Terms kCustomers(
    "*customer cust client buyer payee partner party parties debtor shopper *kunde *kunden debitor "
    "debitoren kaufer acheteur cliente comprador compradores");
const Terms kNames("*name *namen naam nm nom nombre");
const Terms kValueColumns(
    "value val wert valeur valor metavalue optionvalue settingvalue configvalue paramvalue "
    "fieldvalue");
const Terms kFirms(
    "supplier vendor company companies carrier shipper contractor *lieferant *lieferanten firma "
    "firmen fournisseur societe entreprise proveedor proveedores empresa");

namespace {

bool names_people(const Words& words) {
  static const Terms staff(
      "hr rh rrhh humanresources team crew workforce headcount roster rota colleague hire leaver "
      "joiner personeel* medewerker* werknemer* personalliste personaldaten personalstamm* "
      "belegschaft effectif plantilla leads agents drivers parents");
  // In the singular these mostly describe something else: "Lead times", "Parent accounts".
  static const Terms doubtful("parent lead agent driver");
  return words.has(staff) || words.without(doubtful).has(kPeople);
}

bool is_only(const ColumnEvidence& column, const Terms& terms) {
  return Words(column.name).first_clause().are_only(terms);
}

bool only_people_have(const ColumnEvidence& column) {
  static const Terms employment("pay jobtitle hiredate dateofhire maritalstatus nationality");
  const DataClass found = classify(column).data_class;
  return found == DataClass::kBirthDate || found == DataClass::kNationalId ||
         is_only(column, employment);
}

// Beside `prenom` or `apellidos` alone, `nom` or `nombre` is the other half of a person's name.
bool has_half_a_name(std::span<const ColumnEvidence> columns) {
  static const Terms given("firstname prenom vorname voornaam");
  static const Terms family("lastname surname apellido nachname achternaam");
  const auto has = [&](const Terms& terms) {
    return std::ranges::any_of(columns, [&](const auto& column) { return is_only(column, terms); });
  };
  return has(given) != has(family) && has(kNames);
}

// Beside a bare "Name", unless the sheet is known to list something else.
bool suggests_a_person(const ColumnEvidence& column) {
  static const Terms work("department dept role abteilung afdeling gender");
  const DataClass found = classify(column).data_class;
  return found == DataClass::kEmail || found == DataClass::kPhone || found == DataClass::kPay ||
         is_only(column, work);
}

// The company's figures, a row for each period. Any other text column might tell whose they are.
bool lists_periods(const Words& name, std::span<const ColumnEvidence> columns) {
  static const Terms accounts(
      "*budget* forecast cost expense overhead pl pnl profit cashflow takings *kosten* ausgaben "
      "guv bwa liquiditat* charges depenses tresorerie resultat previsionnel presupuesto gasto "
      "coste");
  static const Terms periods(
      "month quarter year week period monat quartal jahr woche kw periode mois trimestre annee "
      "semaine mes ano semana periodo");
  static const Terms keys("id key no nr");
  const auto is_period = [](const ColumnEvidence& column) { return is_only(column, periods); };
  const auto is_figure = [&](const ColumnEvidence& column) {
    const Words words(column.name);
    const bool is_key = words.ends_with(kPeople) || (words.has(keys) && !is_only(column, keys));
    return is_period(column) || (!is_key && (holds_numbers(column) || holds_money(column)));
  };
  return name.has(accounts) && !names_people(name) && std::ranges::any_of(columns, is_period) &&
         std::ranges::all_of(columns, is_figure);
}

bool lists_care(const Words& name, std::span<const ColumnEvidence> columns) {
  static const Terms care(
      "patient* absence vital sick* leaverequest hrleave timeoff consultation encounter "
      "behandlung* abwesenheit* fehlzeit* krank* maladie paciente ausencia");
  static const Terms patients("patient* paciente");
  return name.has(care) || std::ranges::any_of(columns, [](const ColumnEvidence& column) {
           return Words(column.name).has(patients);
         });
}

// Settings and custom fields: the keys are to the values what a name is to a column.
std::optional<Subject> subject_by_keys(std::span<const ColumnEvidence> columns) {
  static const Terms keys(
      "key name meta option setting config param parameter field attribute property schlussel "
      "schluessel cle nom clave nombre");
  const auto values = std::ranges::find_if(
      columns, [](const ColumnEvidence& column) { return is_only(column, kValueColumns); });
  if (values == columns.end() || holds_numbers(*values) || holds_money(*values))
    return std::nullopt;
  std::optional<Subject> found;
  for (const ColumnEvidence& column : columns) {
    if (!is_only(column, keys)) continue;
    for (const std::string& key : column.sample) {
      constexpr size_t kLongestKey = 80;
      if (key.size() > kLongestKey) continue;
      const DataClass named = classify({.name = key}).data_class;
      if (named == DataClass::kSecret) return Subject::kSecretsByKey;
      if (named == DataClass::kPersonName || is_contact_or_identity(named))
        found = Subject::kDetailsByKey;
    }
  }
  return found;
}

}  // namespace

Subject subject_of_table(std::string_view table, std::span<const ColumnEvidence> columns) {
  static const Terms padding(
      "dim tbl table master data info detail list profile record archive backup bak old copy "
      "export view v vw stamm *stammdaten *daten *liste csv xlsx directory final draft new current "
      "*mast *mst former overview q fy jan feb mar apr may jun jul aug sep oct nov dec");
  const Words words = Words(table).without(padding);
  static const Terms staff("personal plantilla rh rrhh bewerbungen candidatures");
  static const Terms deals("crmlead");  // Odoo names these after the deal
  if (words.ends_with(deals)) return Subject::kFirms;
  if (words.ends_with(kPeople) || words.ends_with(staff) || has_half_a_name(columns))
    return Subject::kPeople;
  if (words.ends_with(kCustomers)) return Subject::kCustomers;
  if (std::ranges::any_of(columns, only_people_have)) return Subject::kPeople;
  if (const auto by_keys = subject_by_keys(columns)) return *by_keys;
  if (lists_care(words, columns)) return Subject::kCare;
  if (lists_periods(words, columns)) return Subject::kPeriods;
  return words.ends_with(kFirms) ? Subject::kFirms : Subject::kOther;
}

Subject subject_of_sheet(std::string_view names, std::span<const ColumnEvidence> columns) {
  static const Terms employees("employee staff mitarbeiter medewerker employe empleado id no name");
  static const Terms keys("id no name");
  static const Terms things(
      "product item article artikel produkt produit producto store shop branch branches location "
      "office warehouse site hotel restaurant bank account department");
  const Words words(names);
  const Subject by_last_word = subject_of_table(names);
  if (by_last_word == Subject::kPeople || names_people(words) || has_half_a_name(columns))
    return Subject::kPeople;
  if (words.has(kCustomers)) return Subject::kCustomers;
  if (columns.empty()) return words.has(kFirms) ? Subject::kFirms : Subject::kOther;

  const bool is_by_employee = is_only(columns[0], employees) && !is_only(columns[0], keys);
  if (is_by_employee || std::ranges::any_of(columns, only_people_have)) return Subject::kPeople;
  if (words.has(kFirms)) return Subject::kFirms;
  if (const auto by_keys = subject_by_keys(columns)) return *by_keys;
  if (lists_periods(words, columns)) return Subject::kPeriods;
  const auto is_bare_name = [](const ColumnEvidence& column) {
    static const Terms bare("name full naam nom nombre");
    return is_only(column, bare) &&
           (column.sample.empty() || std::ranges::any_of(column.sample, may_be_name));
  };
  const bool lists_people = !words.has(things) && std::ranges::any_of(columns, is_bare_name) &&
                            std::ranges::any_of(columns, suggests_a_person);
  if (lists_people) return Subject::kPeople;
  if (lists_care(words, columns)) return Subject::kCare;
  // Accounts with other firms: beside a password, "PIN" is a secret too.
  const auto is_secret = [](const ColumnEvidence& column) {
    return classify(column).data_class == DataClass::kSecret;
  };
  return std::ranges::any_of(columns, is_secret) ? Subject::kFirms : Subject::kOther;
}

}  // namespace erp_bridge::privacy
