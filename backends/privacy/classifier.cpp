#include "backends/privacy/classifier.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/classifier_content.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {
namespace {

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
    "destinatario alumno");
const Terms kCustomers(
    "*customer cust client buyer partner party parties debtor shopper *kunde *kunden debitor "
    "debitoren kaufer acheteur cliente comprador compradores");
const Terms kNames("*name *namen nm nom nombre");

enum class Subject { kOther, kPeople, kCustomers };

Words table_words(std::string_view table) { return Words(table.substr(table.rfind('.') + 1)); }

// What a row of the table stands for: `dim_employees` has people, `employee_roles` does not.
Subject subject_of(std::string_view table) {
  static const Terms padding(
      "dim tbl table master data info detail list profile record archive backup bak old copy "
      "export view v vw stamm *stammdaten *daten *liste csv xlsx directory");
  const Words words = table_words(table).without(padding);
  if (words.ends_with(kPeople)) return Subject::kPeople;
  return words.ends_with(kCustomers) ? Subject::kCustomers : Subject::kOther;
}

struct NameRule {
  DataClass data_class;
  Terms anywhere;
  Terms of_a_party;  // only in a table of people or customers
};

// The first that fits decides: "email address" is not a street.
const std::vector<NameRule> kRules = {
    {DataClass::kSecret,
     Terms("*password* *passwd* pwd *passwort* *kennwort* motdepasse mdp contrasena passphrase "
           "passcode passhash pwhash *secret secreto *apikey accesskey privatekey secretkey "
           "encryptionkey signingkey authkey sessionkey *token jeton credential totp otp "
           "recoverycode backupcode securityanswer securitycode securitystamp cvv cvc cardnumber "
           "cardno cardnum ccnumber ccnum ccno creditcard creditcardnumber *kreditkartennummer "
           "kreditkarte kartennummer numerocarte numerodecarte cartebancaire numerotarjeta "
           "numerodetarjeta tarjetacredito tarjetadecredito claveacceso claveapi cleapi"),
     Terms("pass pw hash salt pin clave pan")},
    {DataClass::kEmail, Terms("*email* mailaddress mailadresse adressemail courriel correo"),
     Terms("mail mel")},
    {DataClass::kIpAddress,
     Terms("ip ipv ipaddress ipaddr ipadresse remoteaddr macaddress clientip"), Terms("lastip")},
    {DataClass::kPhone,
     Terms("phone telephone homephone workphone cellphone mobilephone officephone dayphone "
           "businessphone contactphone custphone customerphone *phonenumber *phoneno phonenum "
           "*telefon* tel telno telnr tlf tfno *fax faxnumber "
           "faxnummer mobileno mobilenumber cellnumber cellno contactnumber contactno *rufnummer "
           "handynummer mobilnummer mobilfunk* msisdn whatsapp celular"),
     Terms("mobile mobil mob cell handy gsm portable movil extension ext durchwahl pager")},
    {DataClass::kBirthDate,
     Terms("*birth* dob bday born *geburt* geboren gebdatum gebdat *naissance *nacimiento "
           "cumpleanos fechanac"),
     Terms("nele anniversaire")},
    {DataClass::kNationalId,
     Terms("ssn socialsecurity* nationalid* nationalinsurance* nationalnumber nationalregist* nino "
           "*passport* idcard identitycard identitynumber personalid governmentid driverlicense* "
           "driverslicense* driverlicence* driverslicence* drivinglicence* *sozialversicherung* "
           "svnummer svnr *ausweis* reisepass* passnummer fuhrerschein* securitesociale numsecu "
           "numerosecu nir niss passeport dni nie curp pasaporte seguridadsocial cedula bsn "
           "rijksregister* cpf aadhaar"),
     Terms("mrn insurancenumber insuranceno versichertennummer sin nin nss ninumber idnumber "
           "licensenumber licencenumber insee")},
    {DataClass::kTaxId,
     Terms("taxid taxnumber taxno taxpayer* taxident* vatid vatnumber vatno vatreg* steuernummer "
           "steuernr steuerid* ustid* umsatzsteuerid* numerotva numerodetva numtva tvaintra* "
           "numerofiscal identifiantfiscal identificacionfiscal nif btwnummer"),
     Terms("vat tva tin ein cif rfc nit cuit rut siret btw")},
    {DataClass::kBankAccount,
     Terms("iban ibannumber bban *bankaccount* bankacct routingnumber sortcode bankkonto* "
           "bankverbindung comptebancaire rib cuentabancaria clabe"),
     Terms("accountnumber accountno kontonummer kontonr numerocompte numerodecompte numerocuenta "
           "numerodecuenta")},
    {DataClass::kPay,
     Terms("*salary salaries *wage payrate basepay grosspay netpay hourlypay annualpay gehalt "
           "*jahresgehalt *monatsgehalt bruttogehalt nettogehalt grundgehalt *lohn salaire "
           "remuneration salario sueldo remuneracion"),
     Terms("income einkommen")},
    {DataClass::kPhoto, Terms("avatar portrait headshot selfie profilepic* passbild profilbild"),
     Terms("photo* foto* picture image bild imagen signature")},
    {DataClass::kStreet,
     Terms("*address addresses addressline* addr *street streetname housenumber houseno *strasse "
           "hausnummer hausnr *anschrift *adresse rue direccion domicilio calle straat adres"),
     Terms("str voie")},
    {DataClass::kPersonName,
     Terms("*firstname *lastname *middlename *surname givenname familyname forename maidenname "
           "fname lname nickname *vorname *nachname familienname zuname prenom nomdefamille "
           "nomfamille apellido primernombre nombredepila voornaam achternaam contactperson"),
     Terms("username login benutzername")},
};

const Terms kStaffPay("pay bonus compensation hourlyrate dailyrate commission stundensatz prime");
const Terms kNotes(
    "note comment remark bio biography notiz* bemerkung* commentaire remarque nota "
    "comentario observaciones diagnosis");

// Beside one of these, a column tells something about a detail and does not hold it.
const Terms kAbout(
    "is has type kind status verified confirmed valid enabled allowed required flag opt optin "
    "optout consent subscribed count total avg average sum length format template subject campaign "
    "provider domain brand model currency frequency policy attempts expiry expires expiration exp "
    "lastfour sent opened clicked bounced changed updated at city country state region province "
    "zip zipcode postal postcode town web url site website rate cost fee price amount sales orders "
    "used usage typ art anzahl stadt ort plz land ville pays tipo ciudad pais provincia");
const Terms kKeys("id fk key uuid");

bool is_short_number(std::string_view value) {
  constexpr size_t kLongestKey = 6;
  const size_t point = value.find('.');
  const bool is_number = value.find_first_not_of("-0123456789.") == std::string_view::npos;
  return is_number && (value.size() <= kLongestKey ||
                       (point != std::string_view::npos && point == value.rfind('.')));
}

bool is_flag(std::string_view value) {
  constexpr auto kFlags = names("", "0", "1", "t", "f", "true", "false", "y", "n", "yes", "no");
  return std::ranges::find(kFlags, ascii_lower(value)) != kFlags.end();
}

bool all_values(const ColumnEvidence& column, bool (*test)(std::string_view)) {
  return !column.sample.empty() && std::ranges::all_of(column.sample, test);
}

bool holds_numbers(const ColumnEvidence& column) {
  return column.kind == ValueKind::kNumber || all_values(column, is_short_number);
}

// Whether the column can hold what a part of its name suggests. `rest` is its other words.
bool can_hold(DataClass data_class, const Words& rest, const ColumnEvidence& column) {
  static const Terms units("amount rate total url");
  static const Terms dates("date datum fecha");
  const bool is_measure = data_class == DataClass::kPay || data_class == DataClass::kPhoto;
  if (data_class == DataClass::kBirthDate) {
    static const Terms others("is has flag country discount offer sent");
    return !rest.has(others);
  }
  if (column.kind == ValueKind::kDate || rest.has(dates)) return false;
  if ((is_measure ? rest.without(units) : rest).has(kAbout)) return false;
  if (rest.has(kKeys) && (holds_numbers(column) || data_class == DataClass::kStreet)) return false;
  switch (data_class) {
    case DataClass::kEmail:
    case DataClass::kPersonName: return !holds_numbers(column);
    // `tax_id` is as often the key of a table of tax rates.
    case DataClass::kTaxId: return !all_values(column, is_short_number);
    default: return true;
  }
}

Classification because_of(DataClass data_class, const Words::Match& match) {
  return {data_class, fmt::format("its name has '{}'", match.term)};
}

Classification classify_detail(const ColumnEvidence& column, const Words& words, Subject subject) {
  static const Terms firms(
      "supplier vendor company companies carrier shipper contractor *lieferant *lieferanten "
      "firma firmen fournisseur societe entreprise proveedor proveedores empresa");
  const bool of_a_party = subject != Subject::kOther ||
                          table_words(column.table).ends_with(firms) || words.has(kPeople) ||
                          words.has(kCustomers) || words.has(firms);
  for (const NameRule& rule : kRules) {
    auto match = words.find(rule.anywhere);
    if (!match && of_a_party) match = words.find(rule.of_a_party);
    if (match && can_hold(rule.data_class, words.without(*match), column)) {
      return because_of(rule.data_class, *match);
    }
  }
  static const Terms address_tables("*address addresses *adresse adressen direccion direcciones");
  static const Terms lines("line zeile ligne linea");
  if (const auto match = words.find(lines);
      match && table_words(column.table).has(address_tables)) {
    return because_of(DataClass::kStreet, *match);
  }
  if (subject != Subject::kPeople) return {};
  for (const auto& [data_class, terms] :
       {std::pair{DataClass::kPay, &kStaffPay}, {DataClass::kPersonalNote, &kNotes}}) {
    const auto match = words.find(*terms);
    if (match && can_hold(data_class, words.without(*match), column)) {
      return because_of(data_class, *match);
    }
  }
  return {};
}

// Whose name a column holds: that of the party that it mentions, or else that of its table's.
Classification classify_name(const ColumnEvidence& column, const Words& words, Subject subject) {
  static const Terms padding(
      "full display legal complete complet completo preferred voller de del du of sales account "
      "next primary emergency support store");
  static const Terms invoiced(
      "company business firm firma firmen billing bill billto ship shipping shipto invoice "
      "societe entreprise empresa");
  static const Terms legal_names("raisonsociale razonsocial");
  if (holds_numbers(column) || column.kind == ValueKind::kDate) return {};
  const auto name = words.find(kNames);
  const Words rest = (name ? words.without(*name) : words).without(padding);
  Classification person{DataClass::kPersonName, "it names a person"};
  Classification customer{DataClass::kCustomerName, "it names a customer"};
  if (rest.empty()) {
    if (!name || subject == Subject::kOther) return {};
    return subject == Subject::kPeople ? person : customer;
  }
  // `parent_name` and `lead` are more often about categories and sales than about people.
  static const Terms doubtful("parent lead agent driver");
  if (rest.without(kCustomers).without(kPeople).empty()) {
    if (!rest.has(kPeople)) return customer;
    if (!rest.without(doubtful).empty() || subject == Subject::kPeople) return person;
  }
  const bool is_invoiced = (name || subject == Subject::kCustomers) &&
                           rest.without(kCustomers).without(invoiced).empty();
  return is_invoiced || words.has(legal_names) ? customer : Classification{};
}

}  // namespace

Classification classify(const ColumnEvidence& column) {
  if (column.kind == ValueKind::kBoolean) return {};
  const Words words(column.name);
  const Subject subject = subject_of(column.table);
  Classification by_name = classify_detail(column, words, subject);
  if (by_name.data_class == DataClass::kSecret) return by_name;
  if (by_name.data_class != DataClass::kOrdinary) {
    const bool is_switch = column.kind == ValueKind::kNumber && all_values(column, is_flag) &&
                           by_name.data_class != DataClass::kPay;
    return is_switch ? Classification{} : by_name;
  }
  by_name = classify_name(column, words, subject);
  if (by_name.data_class == DataClass::kPersonName || column.kind == ValueKind::kDate) {
    return by_name;
  }
  Classification by_content = classify_content(column.sample);
  // Products and firms are often called after people, and codes are often written like phones.
  static const Terms things(
      "product item article artikel produkt produit producto brand company supplier vendor artist "
      "composer title category sku isbn ean gtin barcode version");
  const bool is_guess = by_content.data_class == DataClass::kPersonName ||
                        by_content.data_class == DataClass::kPhone ||
                        by_content.data_class == DataClass::kStreet ||
                        by_content.data_class == DataClass::kNationalId ||
                        by_content.data_class == DataClass::kIpAddress;
  const bool names_a_thing = words.has(things) || (words.without(kNames).empty() &&
                                                   table_words(column.table).ends_with(things));
  const bool is_known =
      by_name.data_class != DataClass::kOrdinary && by_content.data_class == DataClass::kPersonName;
  const bool overruled = is_guess && (names_a_thing || is_known);
  return by_content.data_class == DataClass::kOrdinary || overruled ? by_name : by_content;
}

std::optional<std::string> why_hidden(std::string_view table) {
  static const Terms payroll(
      "*payroll* *payslip* paystub paycheck payrun salary salaries wage compensation lohn* lohne "
      "gehalt gehalts* gehalter entgeltabrechnung* paie salaire nomina salario sueldo");
  static const Terms credentials(
      "*credential *password passwd secret *apikey accesskey privatekey token *accesstoken "
      "*authtoken *refreshtoken oauth* authsession loginsession djangosession "
      "passwort* passworter kennwort* zugangsdaten motdepasse motsdepasse identifiants contrasena "
      "credenciales");
  const Words words = table_words(table);
  if (words.has(payroll)) return "its name says that it holds payroll";
  if (words.has(credentials)) return "its name says that it holds credentials";
  return std::nullopt;
}

}  // namespace erp_bridge::privacy
