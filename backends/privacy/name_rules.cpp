#include "backends/privacy/name_rules.h"

namespace erp_bridge::privacy {

const std::vector<NameRule> kRules = {
    {DataClass::kSecret,
     Terms("*password* *passwd* pwd *passwort* *kennwort* motdepasse mdp contrasena passphrase "
           "passcode passhash pwhash *secret secreto *apikey accesskey privatekey secretkey "
           "encryptionkey signingkey authkey sessionkey *token jeton credential totp otp "
           "recoverycode backupcode securityanswer securitycode securitystamp cvv cvc cardnumber "
           "cardno cardnum ccnumber ccnum ccno creditcard creditcardnumber *kreditkartennummer "
           "kreditkarte kartennummer numerocarte numerodecarte cartebancaire numerotarjeta "
           "numerodetarjeta tarjetacredito tarjetadecredito claveacceso claveapi cleapi motpasse "
           "contrasenia contrasenya smtppass dbpass mailpass ftppass userpass adminpass "
           "consumerkey clientkey stripekey licensekey licencekey masterkey webhookurl"),
     Terms("pass pw hash salt pin clave pan")},
    {DataClass::kEmail, Terms("*email* mailaddress mailadresse adressemail courriel correo"),
     Terms("mail mel")},
    {DataClass::kIpAddress,
     Terms("ip ipv ipaddress ipaddr ipadresse remoteaddr macaddress clientip"), Terms("lastip")},
    {DataClass::kPhone,
     Terms("phone telephone homephone workphone cellphone mobilephone officephone dayphone "
           "businessphone contactphone custphone customerphone *phonenumber *phoneno phonenum "
           "*telefon* tel telno telnr tlf tfno telf *fax faxnumber "
           "faxnummer mobileno mobilenumber cellnumber cellno contactnumber contactno *rufnummer "
           "handynummer mobilnummer mobilfunk* msisdn whatsapp celular"),
     Terms("mobile mobil mob cell handy gsm portable movil extension ext durchwahl pager")},
    {DataClass::kBirthDate,
     Terms("*birth* dob bday born *geburt* geboren gebdatum gebdat *naissance *nacimiento "
           "cumpleanos fechanac gebtag ddn datenaiss fnac"),
     Terms("nele anniversaire")},
    {DataClass::kNationalId,
     Terms("ssn socialsecurity* nationalid* nationalinsurance* nationalnumber nationalregist* nino "
           "*passport* idcard identitycard identitynumber personalid governmentid driverlicense* "
           "driverslicense* driverlicence* driverslicence* drivinglicence* *sozialversicherung* "
           "svnummer svnr *ausweis* reisepass* passnummer fuhrerschein* securitesociale numsecu "
           "numerosecu nir niss passeport dni nie curp pasaporte seguridadsocial cedula bsn "
           "rijksregister* cpf aadhaar ssnid sinid nhsnumber nhsno medicarenumber medicareno "
           "medicalrecordnumber medicalrecordno healthcard kvnr versichertennr rvnummer rvnr "
           "numeross numss tarjetasanitaria numafiliacion"),
     Terms("mrn insurancenumber insuranceno versichertennummer sin nin nss ninumber idnumber "
           "licensenumber licencenumber insee identificationid permitno permitnumber visano "
           "visanumber numdocumento numerodocumento")},
    {DataClass::kTaxId,
     Terms("taxid taxnumber taxno taxpayer* taxident* vatid vatnumber vatno vatreg* steuernummer "
           "steuernr steuerid* ustid* umsatzsteuerid* numerotva numerodetva numtva tvaintra* "
           "numerofiscal identifiantfiscal identificacionfiscal nif btwnummer"),
     Terms("vat tva tin ein cif rfc nit cuit rut siret btw")},
    {DataClass::kBankAccount,
     Terms("iban ibannumber bban *bankaccount* bankacct routingnumber sortcode bankkonto* "
           "bankverbindung comptebancaire rib sanitizedaccnumber cuentabancaria clabe"),
     Terms("accountnumber accountno kontonummer kontonr numerocompte numerodecompte numerocuenta "
           "numerodecuenta accnumber accno ktonr")},
    {DataClass::kPay,
     Terms("*salary salaries *wage payrate basepay grosspay netpay hourlypay annualpay gehalt "
           "*jahresgehalt *monatsgehalt bruttogehalt nettogehalt grundgehalt *lohn salaire "
           "remuneration salario sueldo remuneracion"),
     Terms("income einkommen")},
    {DataClass::kPhoto, Terms("avatar portrait headshot selfie profilepic* passbild profilbild"),
     Terms("photo* foto* picture image bild imagen signature")},
    {DataClass::kStreet,
     Terms("*address addresses addressline* addr *street streetname housenumber houseno *strasse "
           "hausnummer hausnr *anschrift adr *adresse rue direccion domicilio calle straat adres"),
     Terms("str voie")},
    {DataClass::kPersonName,
     Terms("*firstname *lastname *middlename *surname givenname familyname forename maidenname "
           "fname lname nickname *vorname *nachname familienname zuname prenom nomdefamille "
           "nomfamille apellido primernombre nombredepila voornaam achternaam contactperson vname "
           "nname namefirst namelast nameoncard holdername byname kontoinhaber* ansprechpartnerin "
           "nomjeunefille nomdejeunefille nomusage"),
     Terms("username login benutzername")},
    {DataClass::kPersonalNote, Terms("diagnosis diagnose diagnostico allergies allergien alergias"),
     Terms("allergy medication")},
};

const std::vector<TableRule> kTableRules = {
    {DataClass::kSecret, Terms("account login integration connection server"),
     Terms("pass pw hash salt pin")},
    {DataClass::kSecret, Terms("payment card transaction"), Terms("pan")},
    {DataClass::kSecret, Terms("session"), Terms("sessionid sid")},
    {DataClass::kSecret, Terms("configparameter"), Terms("value")},
    {DataClass::kBankAccount, Terms("bank payment payout"),
     Terms("accountnumber accountno accnumber")},
    {DataClass::kBankAccount, Terms("cliente empleado proveedores"), Terms("cuenta")},
    {DataClass::kStreet, Terms("order invoice shipment customer"),
     Terms("billingline shippingline deliveryline")},
    {DataClass::kPersonName, Terms("resourceresource"), Terms("name")},
    {DataClass::kPersonName, Terms("applicant"), Terms("partnername")},
    {DataClass::kPersonName, Terms("appointment encounter patient"), Terms("providername")},
};

const Terms kPapers(
    "invoice order po period part article gl glaccount ledger artikel* rechnung* beleg* auftrag* "
    "bestell* kundennummer kundennr facture factura sachkonto sachkonten");
const Terms kCodeWords(
    "number no nr num numero snummer nummer code clave reference ref konto kontonummer");

bool names_a_business_code(const Words& name) {
  return name.has(kPapers) && name.without(kPapers).without(kCodeWords).empty();
}

}  // namespace erp_bridge::privacy
