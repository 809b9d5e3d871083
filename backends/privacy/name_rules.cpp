#include "backends/privacy/name_rules.h"

namespace erp_bridge::privacy {

const std::vector<NameRule> kRules = {
    {DataClass::kSecret,
     Terms("*password* *passwd* pwd *passwort* *kennwort* motdepasse mdp contrasena passphrase "
           "passcode passhash pwhash *secret secreto *apikey accesskey privatekey secretkey "
           "encryptionkey signingkey securekey authkey sessionkey *token jeton credential totp otp "
           "recoverycode backupcode securityanswer securitycode securitystamp cvv cvc cardnumber "
           "cardno cardnum ccnumber ccnum ccno creditcard creditcardnumber *kreditkartennummer "
           "kreditkarte kartennummer numerocarte numerodecarte cartebancaire numerotarjeta "
           "numerodetarjeta tarjetacredito tarjetadecredito claveacceso claveapi cleapi motpasse "
           "contrasenia contrasenya smtppass dbpass mailpass ftppass userpass adminpass "
           "consumerkey clientkey stripekey licensekey licencekey masterkey webhookurl "
           "activationkey resetkey recoverykey wifikey accesscode doorcode alarmcode gatecode "
           "zugangscode codeacces codedacces digicode codigoacceso codigodeacceso mfaseed mfakey "
           "rememberdigest resetdigest activationdigest resetcode verificationcode keysafe*"),
     Terms("pass pw hash salt pin clave pan")},
    {DataClass::kEmail, Terms("*email* mailaddress mailadresse adressemail courriel correo"),
     Terms("mail mel")},
    {DataClass::kIpAddress,
     Terms("ip ipv ipaddress ipaddr ipadresse remoteaddr macaddress clientip"), Terms("lastip")},
    {DataClass::kPhone,
     Terms("phone telephone homephone workphone cellphone mobilephone officephone dayphone "
           "businessphone contactphone custphone customerphone *phonenumber *phoneno phonenum "
           "*telefon* tel telno telnr tlf tfno telf *fax faxnumber faxnummer mobileno mobilenumber "
           "cellnumber cellno contactnumber contactno *rufnummer handynummer mobilnummer "
           "mobilfunk* msisdn whatsapp celular cellular"),
     Terms("mobile mobil mob cell handy gsm portable movil extension ext durchwahl pager")},
    {DataClass::kBirthDate,
     Terms("*birth* dob bday born *geburt* geboren gebdatum gebdat *naissance *nacimiento "
           "cumpleanos fechanac gebtag ddn datenaiss fnac brth* gbdat nacim fecnac dtnais*"),
     Terms("nele neele anniversaire geb nac naiss")},
    {DataClass::kNationalId,
     Terms("ssn socialsecurity* nationalid* nationalinsurance* nationalnumber nationalregist* nino "
           "*passport* idcard identitycard identitynumber personalid governmentid driverlicense* "
           "driverslicense* driverlicence* driverslicence* drivinglicence* *sozialversicherung* "
           "svnummer svnr *ausweis* reisepass* passnummer fuhrerschein* securitesociale numsecu "
           "numerosecu nir niss passeport dni nie curp perid pasaporte seguridadsocial cedula bsn "
           "rijksregister* cpf aadhaar ssnid sinid nhsnumber nhsno medicarenumber medicareno "
           "medicalrecordnumber medicalrecordno healthcard kvnr versichertennr rvnummer rvnr "
           "numberplate licenseplate licenceplate amtlkennzeichen kfzkennzeichen numeross numss "
           "tarjetasanitaria numafiliacion"),
     Terms("*ssn mrn insurancenumber insuranceno versichertennummer sin nin nss ninumber idnumber "
           "licensenumber licencenumber insee identificationid permitno permitnumber visano "
           "visanumber numdocumento numerodocumento policyno policynumber dbsnumber dbsno secu")},
    {DataClass::kTaxId,
     Terms(
         "taxid taxnumber taxno taxpayer* taxident* vatid vatnumber vatno vatreg* steuernummer "
         "steuernr steuerid* ustid* umsatzsteuerid* numerotva numerodetva numtva tvaintra* "
         "numerofiscal identifiantfiscal identificacionfiscal nif btwnummer stcd stceg lictradnum"),
     Terms("vat tva tin ein cif rfc nit cuit rut siret btw stid stnr utr")},
    {DataClass::kBankAccount,
     Terms("iban ibannumber bban *bankaccount* bankacct routingnumber sortcode bankkonto* "
           "bankverbindung comptebancaire rib sanitizedaccnumber cuentabancaria clabe bankn "
           "blzkonto counterpartyaccount payeeaccount beneficiaryaccount"),
     Terms("accountnumber accountno kontonummer kontonr numerocompte numerodecompte numerocuenta "
           "numerodecuenta accnumber accno ktonr ccc")},
    {DataClass::kPay,
     Terms("*salary salaries salary* gehalts* *wage payrate basepay grosspay netpay hourlypay "
           "annualpay gehalt *jahresgehalt *monatsgehalt bruttogehalt nettogehalt grundgehalt "
           "*lohn salaire remuneration salario sueldo remuneracion"),
     Terms("income einkommen")},
    {DataClass::kPhoto, Terms("avatar portrait headshot selfie profilepic* passbild profilbild"),
     Terms("photo* foto* picture image bild imagen signature")},
    {DataClass::kStreet,
     Terms("*address addresses addressline* addr *street streetname housenumber houseno *strasse "
           "hausnummer hausnr postfach pobox *anschrift adr *adresse rue direccion domicilio calle "
           "straat adres stras lieudit direnvio direntrega dirfiscal"),
     Terms("str voie *adr *addr")},
    {DataClass::kPersonName,
     Terms("*firstname *lastname *middlename *surname givenname familyname forename maidenname "
           "fname lname nickname *vorname *nachname familienname zuname prenom nomdefamille "
           "nomfamille apellido primernombre nombredepila voornaam achternaam contactperson vname "
           "mname nachn vorna nname namefirst namelast nameoncard holdername byname kontoinhaber* "
           "ansprechpartnerin nomjeunefille nomdejeunefille nomusage firstnme lastnme *lstnam "
           "*fstnam *lnam *fnam frstname lstname fstname ernam aenam usnam"),
     Terms("username login nicename nick benutzername")},
    {DataClass::kPersonalNote,
     Terms("diagnosis diagnoses diagnose diagnosen diagnostico allergies allergien alergias icd "
           "anamnese anamnesis bloodtype bloodgroup blutgruppe groupesanguin gruposanguineo "
           "medicalhistory medicalnote medicalcondition clinicalnote chiefcomplaint giftmessage "
           "giftnote cardmessage deliveryinstruction grusstext messagecadeau mensajeregalo"),
     Terms("allergy medication dietary linkedin skype twitter instagram facebook tiktok xing "
           "socialnetwork")},
};

const std::vector<TableRule> kTableRules = {
    {DataClass::kSecret, Terms("account login integration connection server"),
     Terms("pass pw hash salt pin")},
    {DataClass::kSecret, Terms("payment card transaction"), Terms("pan")},
    {DataClass::kSecret, Terms("session"), Terms("sessionid sid")},
    {DataClass::kSecret, Terms("configparameter"), Terms("value")},
    {DataClass::kSecret, Terms("giftcard"), Terms("code redeemcode pin")},
    {DataClass::kPersonalNote, Terms("usermeta ordermeta ordersmeta"), Terms("metavalue")},
    {DataClass::kPersonalNote, Terms("patient patienten paciente historia historial"),
     Terms("condition history treatment behandlung traitement tratamiento")},
    {DataClass::kBankAccount, Terms("bank payment payout"),
     Terms("accountnumber accountno accnumber")},
    {DataClass::kBankAccount, Terms("bankaccount"), Terms("number numbercompact")},
    {DataClass::kBankAccount, Terms("cliente empleado proveedores"), Terms("cuenta")},
    {DataClass::kStreet, Terms("order invoice shipment customer"),
     Terms("billingline shippingline deliveryline")},
    {DataClass::kPersonalNote, Terms("contactmechanism contactmethod contactpoint"),
     Terms("value valuecompact")},
    {DataClass::kTaxId, Terms("partyidentifier"), Terms("code")},
    {DataClass::kPhoto, Terms("order delivery deliveries picking shipment"), Terms("signature")},
    {DataClass::kPersonName, Terms("resourceresource"), Terms("name")},
    {DataClass::kPersonName, Terms("applicant"), Terms("partnername")},
    {DataClass::kPersonName, Terms("appointment encounter patient"), Terms("providername")},
};

const std::vector<PersonalRule> kPersonalRules = {
    {DataClass::kPay,
     Terms("pay bonus compensation hourlyrate dailyrate commission stundensatz hourlycost "
           "annualcomp totalcomp ctc costtocompany takehome severance *gehalt verguetung vergutung "
           "entgelt bezuege bezuge monatsbrutto jahresbrutto urlaubsgeld weihnachtsgeld abfindung "
           "tauxhoraire netapayer retribucion nomina paga prime finiquito irpf")},
    {DataClass::kPay,
     Terms("basic base hra ote earning allowance stipend deduction pension gratuity withholding "
           "*zulage *zulagen *zuschlag *pramie *praemie provision tantieme abzuge abzuege "
           "auszahlung* indemnite retenue complemento liquido devengo devengado deducciones "
           "retencion sal comm overtimerate otrate vwl thm tjm"),
     true},
    {DataClass::kNationalId, Terms("plate kennzeichen immatriculation naf")},
    // Health, beliefs, origin, family, and how somebody is judged.
    {DataClass::kPersonalNote,
     Terms("bio biography religion ethnicity ethnic race disability disabilities medical "
           "healthcondition sexualorientation unionmember* tradeunion criminal* maritalstatus "
           "marital civilstatus reasonforleaving leavingreason terminationreason departurereason "
           "disciplinary appraisal performancerating performancereview konfession *behinderung "
           "krankenkasse familienstand steuerklasse kundigungsgrund kuendigungsgrund gewerkschaft "
           "handicap situationfamiliale etatcivil syndicat motifdepart motifdedepart discapacidad "
           "estadocivil sindicato motivobaja motivodebaja visastatus immigration* taxcode gdb rqth "
           "militaryservice lebenslauf cv resume")},
};

const Terms kCareNotes(
    "note comment remark reason symptom complaint finding assessment prescription medication meds "
    "smoker smoking pregnant pregnancy illness notiz* bemerkung* *grund *befund befunde "
    "beschwerden medikation medikament* verordnung raucher schwanger* commentaire remarque motif "
    "symptome antecedent ordonnance diagnostic compterendu nota comentario observaciones motivo "
    "sintoma antecedente medicacion receta");

}  // namespace erp_bridge::privacy
