#include "backends/privacy/subject.h"

#include <algorithm>

namespace erp_bridge::privacy {

const Terms kPeople(
    "*employee emp staff personnel person people persona personne personen user contact member "
    "patient student teacher pupil applicant candidate worker driver doctor physician nurse agent "
    "rep representative *salesperson salespeople salesman cashier clerk barista technician "
    "manager supervisor owner holder *cardholder guest passenger visitor subscriber donor "
    "volunteer recipient attendee participant spouse parent mother father guardian kin assignee "
    "approver instructor lead *mitarbeiter* *ansprechpartner* *benutzer nutzer kontakt kontakte "
    "mitglied* patienten angestellte* *inhaber *verkaufer *bearbeiter fahrer empfanger employe "
    "salarie utilisateur membre vendeur responsable titulaire destinataire eleve empleado "
    "trabajador trabajadores usuario contacto miembro paciente vendedor vendedores titular "
    "destinatario alumno reviewer payer beneficiary therapist dentist arzt arzte aerzte "
    "collaborateur medecin commerciaux medico");
const Terms kCustomers(
    "*customer cust client buyer partner party parties debtor shopper *kunde *kunden debitor "
    "debitoren kaufer acheteur cliente comprador compradores");
const Terms kNames("*name *namen naam nm nom nombre");
const Terms kFirms(
    "supplier vendor company companies carrier shipper contractor *lieferant *lieferanten "
    "firma firmen fournisseur societe entreprise proveedor proveedores empresa");

namespace {

bool names_people(const Words& words) {
  static const Terms staff(
      "hr rh rrhh humanresources team crew workforce headcount roster rota colleague hire leaver "
      "joiner personeel* medewerker* werknemer* personalliste personaldaten personalstamm* "
      "belegschaft effectif leads agents drivers parents");
  // In the singular these mostly describe something else: "Lead times", "Parent accounts".
  static const Terms doubtful("parent lead agent driver");
  return words.has(staff) || words.without(doubtful).has(kPeople);
}

bool is_only(const ColumnEvidence& column, const Terms& terms) {
  const Words words = Words(column.name).first_clause();
  return !words.empty() && words.without(terms).empty();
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

}  // namespace

Subject subject_of_table(std::string_view table, std::span<const ColumnEvidence> columns) {
  static const Terms padding(
      "dim tbl table master data info detail list profile record archive backup bak old copy "
      "export view v vw stamm *stammdaten *daten *liste csv xlsx directory final draft new current "
      "former overview q fy jan feb mar apr may jun jul aug sep oct nov dec");
  const Words words = Words(table).without(padding);
  static const Terms staff("personal");
  static const Terms deals("crmlead");  // Odoo names these after the deal
  if (words.ends_with(deals)) return Subject::kFirms;
  if (words.ends_with(kPeople) || words.ends_with(staff) || has_half_a_name(columns))
    return Subject::kPeople;
  if (words.ends_with(kCustomers)) return Subject::kCustomers;
  if (std::ranges::any_of(columns, only_people_have)) return Subject::kPeople;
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
  const auto is_bare_name = [](const ColumnEvidence& column) {
    static const Terms bare("name full naam nom nombre");
    return is_only(column, bare);
  };
  const bool lists_people = !words.has(things) && std::ranges::any_of(columns, is_bare_name) &&
                            std::ranges::any_of(columns, suggests_a_person);
  if (lists_people) return Subject::kPeople;
  // Accounts with other firms: beside a password, "PIN" is a secret too.
  const auto is_secret = [](const ColumnEvidence& column) {
    return classify(column).data_class == DataClass::kSecret;
  };
  return std::ranges::any_of(columns, is_secret) ? Subject::kFirms : Subject::kOther;
}

}  // namespace erp_bridge::privacy
