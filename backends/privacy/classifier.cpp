#include "backends/privacy/classifier.h"

#include <fmt/core.h>

#include "backends/privacy/classifier_content.h"
#include "backends/privacy/classifier_fit.h"
#include "backends/privacy/subject.h"

namespace erp_bridge::privacy {
namespace {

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

Classification because_of(DataClass data_class, const Words::Match& match) {
  return {data_class, fmt::format("its name has '{}'", match.term)};
}

Classification classify_detail(const ColumnEvidence& column, const Words& words, Subject subject) {
  const bool of_a_party = subject != Subject::kOther || words.has(kPeople) ||
                          words.has(kCustomers) || words.has(kFirms);
  for (const NameRule& rule : kRules) {
    auto match = words.find(rule.anywhere);
    if (!match && of_a_party) match = words.find(rule.of_a_party);
    if (match && can_hold(rule.data_class, words, *match, column)) {
      return because_of(rule.data_class, *match);
    }
  }
  static const Terms mobiles("mobile mobil mobiel mob cell handy gsm portable movil");
  if (const auto match = words.find(mobiles); match && holds_dialable_digits(column)) {
    return because_of(DataClass::kPhone, *match);
  }
  static const Terms address_tables("*address addresses *adresse adressen direccion direcciones");
  static const Terms lines("line zeile ligne linea");
  if (const auto match = words.find(lines); match && Words(column.table).has(address_tables)) {
    return because_of(DataClass::kStreet, *match);
  }
  if (subject != Subject::kPeople) return {};
  static const Terms earnings("gross net brutto netto bruto brut neto");
  if (const auto match = words.find(earnings);
      match && words.first_clause().without(earnings).empty()) {
    return because_of(DataClass::kPay, *match);
  }
  for (const auto& [data_class, terms] :
       {std::pair{DataClass::kPay, &kStaffPay}, {DataClass::kPersonalNote, &kNotes}}) {
    const auto match = words.find(*terms);
    if (match && can_hold(data_class, words, *match, column)) {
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
    if (!name || subject == Subject::kOther || subject == Subject::kFirms) return {};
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
  const Subject subject = column.subject ? *column.subject : subject_of_table(column.table);
  Classification by_name = classify_detail(column, words, subject);
  if (by_name.data_class == DataClass::kSecret) return by_name;
  if (by_name.data_class != DataClass::kOrdinary) {
    const bool is_switch = column.kind == ValueKind::kNumber && holds_flags(column) &&
                           by_name.data_class != DataClass::kPay;
    return is_switch ? Classification{} : by_name;
  }
  by_name = classify_name(column, words, subject);
  if (by_name.data_class == DataClass::kOrdinary && words.first_clause().has(kNames)) {
    by_name = classify_name(column, words.first_clause(), subject);
  }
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
  const bool names_a_thing =
      words.has(things) || (words.without(kNames).empty() && Words(column.table).ends_with(things));
  const bool is_known =
      by_name.data_class != DataClass::kOrdinary && by_content.data_class == DataClass::kPersonName;
  static const Terms papers("invoice order po period rechnung facture factura number no nr");
  static const Terms numbers("number no nr");
  const bool numbers_papers = by_content.data_class == DataClass::kPhone &&
                              words.without(papers).empty() && !words.without(numbers).empty();
  const bool overruled = is_guess && (names_a_thing || is_known || numbers_papers);
  return by_content.data_class == DataClass::kOrdinary || overruled ? by_name : by_content;
}

namespace {

std::optional<std::string> what_is_hidden(const Words& words, std::string_view where) {
  static const Terms payroll(
      "*payroll* *payslip* paystub paycheck payrun salary salaries wage compensation lohn* lohne "
      "gehalt gehalts* gehalter entgeltabrechnung* paie salaire nomina salario sueldo");
  static const Terms credentials(
      "*credential *password passwd secret *apikey accesskey privatekey token *accesstoken "
      "*authtoken *refreshtoken oauth* authsession loginsession djangosession "
      "passwort* passworter kennwort* zugangsdaten motdepasse motsdepasse identifiants contrasena "
      "credenciales");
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
