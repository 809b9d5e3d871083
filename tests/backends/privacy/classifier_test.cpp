#include "backends/privacy/classifier.h"

#include <gtest/gtest.h>

#include <array>

#include "backends/common/text.h"
#include "backends/privacy/subject.h"

namespace erp_bridge::privacy {
namespace {

// `columns` are table.column, with commas between them.
void expect_class(std::string_view expected, std::string_view columns,
                  const std::vector<std::string>& sample = {}) {
  for (const std::string_view entry : split(columns, ',')) {
    const auto parts = split(trim(entry), '.');
    EXPECT_EQ(name_of(classify({parts[0], parts[1], sample}).data_class), expected) << entry;
  }
}

std::string_view class_of(std::string_view column, const std::vector<std::string>& sample) {
  return name_of(classify({"records", column, sample}).data_class);
}

TEST(Classifier, ReadsNamesInAnyStyleAndLanguage) {
  expect_class("email", "t.Email, t.E-Mail, t.EMAILADDRESS, t.contactEmail2, t.correo_electrónico");
  expect_class("phone",
               "t.HomePhone, t.Telefonnummer, t.téléphone, t.teléfono, kunden.Handy, "
               "Employees.Extension, t.FAX, suppliers.mobile");
  expect_class("street",
               "t.ShipAddress, t.Straße, t.Lieferanschrift, t.dirección, t.addr1, "
               "addresses.line_1, t.adresse_livraison");
  expect_class("birth_date", "t.DOB, t.date_of_birth, t.Geburtsdatum, t.fecha_nacimiento");
  expect_class("national_id", "t.SSN, t.passport_no, t.DNI, t.Sozialversicherungsnummer");
  expect_class("tax_id", "res_partner.vat, t.USt-IdNr, t.vat_number, t.NIF");
  expect_class("bank_account", "t.customerIBAN, t.bank_account_number, t.cuenta_bancaria");
  expect_class("pay", "t.annual_salary, t.Gehalt, t.salaire, employees.bonus, t.salary_amount");
  expect_class("secret", "t.password_hash, t.apiKey, t.mot_de_passe, t.contraseña, t.card_number");
  expect_class("photo", "Employees.Photo, Employees.PhotoPath, t.avatar_url");
  expect_class("ip_address", "t.last_login_ip, t.IPAddress");
  expect_class("personal_note", "Employees.Notes");
  expect_class("person_name",
               "t.FirstName, t.Nachname, t.prénom, t.apellidos, employees.name, "
               "t.ContactName, t.Salesperson, empleados.nombre, t.manager_name, "
               "Mitarbeiter.Name, t.nom_du_contact, t.Ansprechpartner");
  expect_class("customer_name",
               "customers.name, Customers.CompanyName, orders.customer_name, "
               "t.Kundenname, clientes.nombre, clients.nom");
}

TEST(Classifier, LeavesBusinessColumnsAlone) {
  expect_class("ordinary",
               "products.name, t.ProductName, categories.Picture, t.BillingCity, t.country, "
               "t.address_id, t.email_opt_in, t.phone_type, t.password_changed_at, invoices.vat, "
               "employee_roles.name, customer_groups.name, t.hotel, t.shipping, t.zip, "
               "t.Alkoholgehalt, t.file_name, accounts.account_number, employees.hire_date, "
               "t.customer_id, customers.customer_id, employees.employee_id, orders.notes, "
               "productos.nombre, t.address_city, t.user_agent_family, categories.parent_name, "
               "t.description, t.token_count, files.extension, t.headphone_jack, t.smartphone");
  EXPECT_EQ(class_of("tax_id", {"1", "2", "12"}), "ordinary");
  EXPECT_EQ(class_of("manager", {"4", "7"}), "ordinary");
}

TEST(Classifier, ReadsContentWhenTheNameSaysNothing) {
  EXPECT_EQ(class_of("c1", {"ann@a.example", "", "Bob <bob@b.example>"}), "email");
  EXPECT_EQ(class_of("c1", {"+32 470 12 34 56", "(030) 1234-5678"}), "phone");
  EXPECT_EQ(class_of("c1", {"BE68 5390 0754 7034"}), "bank_account");
  EXPECT_EQ(class_of("c1", {"4111 1111 1111 1111"}), "secret");
  EXPECT_EQ(class_of("c1", {"$2b$12$abcdefghijklmnopqrstuv"}), "secret");
  EXPECT_EQ(class_of("c1", {"078-05-1120"}), "national_id");
  EXPECT_EQ(class_of("c1", {"192.0.2.17", "2001:db8::1"}), "ip_address");
  EXPECT_EQ(class_of("c1", {"12 Mill Road", "Hauptstraße 5"}), "street");
  EXPECT_EQ(class_of("c1", {"Maria Anders", "Jean-Luc Petit"}), "person_name");
  EXPECT_EQ(class_of("c1", {R"({"phone": "1"})"}), "personal_note");
  EXPECT_EQ(class_of("c1", {"2027-01-02", "INV/2027/0001", "1234.50", "5412345678908"}),
            "ordinary");
  EXPECT_EQ(class_of("brand", {"Paul Smith", "Hugo Boss"}), "ordinary");
}

TEST(Classifier, HidesPayrollAndCredentials) {
  for (const char* table : {"payroll", "hr.EmployeeSalaries", "Lohnabrechnung", "nóminas",
                            "api_keys", "fiches_de_paie", "user_credentials"}) {
    EXPECT_TRUE(why_hidden(table)) << table;
  }
  for (const char* table : {"payments", "paiements", "employees", "pos_session", "nominations"}) {
    EXPECT_FALSE(why_hidden(table)) << table;
  }
}

TEST(Classifier, AnExtraWordDoesNotUnprotectAColumn) {
  for (const auto& [name, value, expected] : std::vector<std::array<std::string, 3>>{
           {"Website password", "hunter2", "secret"},
           {"Website password", "1234", "secret"},
           {"Password (updated)", "hunter2", "secret"},
           {"Password updated", "hunter2", "secret"},
           {"Phone number (incl. country code)", "32471223344", "phone"},
           {"Phone country and number", "32471223344", "phone"},
           {"Mobile", "471223344", "phone"},
           {"Street and city", "Meir, Antwerpen", "street"},
           {"City and street", "Antwerpen, Meir", "street"},
           {"Address incl. postcode", "Korenmarkt 5, 9000", "street"},
           {"Salary cost", "38400", "pay"},
           {"Birth date and country", "1990-01-31 BE", "birth_date"},
           {"Contact name (optional)", "Bram", "person_name"},
           {"Password (updated)", "2026-01-31", "ordinary"},
           {"password_updated_at", "2026-01-31 10:00:00", "ordinary"},
           {"token_type", "Bearer", "ordinary"},
           {"tokens_used", "1520", "ordinary"},
           {"address_city", "Ghent", "ordinary"},
           {"address_postcode", "SW1A 1AA", "ordinary"},
           {"phone_country_code", "32", "ordinary"},
           {"Web address", "a.example", "ordinary"},
           {"Sales by phone", "1250.50", "ordinary"},
           {"Mobile", "1250", "ordinary"},
           {"Cost incl. wages", "38400", "ordinary"},
           {"Invoice", "012-345678", "ordinary"}}) {
    EXPECT_EQ(class_of(name, {value}), expected) << name << ": " << value;
  }
}

TEST(Classifier, ATableIsAboutItsLastWord) {
  expect_class("ordinary", "customer_orders.name, employee_territories.notes");
  expect_class("person_name", "staff_final.name, employees_q1.name");
  EXPECT_EQ(classify({"hr.staff v1.2", "name"}).data_class, DataClass::kPersonName);
}

TEST(Classifier, KnowsSecretsByTheirTableAndInsideDocuments) {
  expect_class("secret",
               "t.web_password, t.api_token_model, t.smtp_pass, accounts.hash, payments.pan, "
               "t.consumer_key, sessions.sid, ir_config_parameter.value, t.mot_passe",
               {"9f86d081884c7d659a2f"});
  expect_class("secret", "accounts.pin", {"1234"});
  std::vector<std::string> settings(9, R"({"theme":"dark"})");
  settings.emplace_back(R"({"password":"pw1"})");
  EXPECT_EQ(class_of("c1", settings), "secret");
  EXPECT_EQ(class_of("c1", {"<ssn>123-45-6789</ssn>"}), "personal_note");
  EXPECT_EQ(class_of("c1", {"{a@x.example,b@x.example}"}), "email");
}

TEST(Classifier, KnowsTheColumnsOfCommonSchemas) {
  expect_class("bank_account", "res_partner_bank.acc_number, t.sanitized_acc_number");
  expect_class("bank_account",
               "res_partner_bank.sanitized_acc_number, payments.account_number, kunden.kto_nr, "
               "clientes.cuenta",
               {"0532013000"});
  expect_class("national_id",
               "hr_employee.identification_id, hr_employee.ssnid, t.nhs_number, t.kvnr, "
               "t.numero_ss, clientes.num_documento");
  expect_class("person_name",
               "t.acc_holder_name, resource_resource.name, hr_applicant.partner_name, "
               "t.name_on_card, t.payer_name, customers.first, t.created_by_name, personal.name, "
               "medecins.nom, appointments.provider_name, t.kontoinhaber");
  expect_class("pay",
               "employees.salary_at_hire, employees.rate, hr_employee.hourly_cost, "
               "mitarbeiter.brutto, employes.brut_mensuel, empleados.nomina");
  expect_class("phone", "orders.delivery_mobile, customers.phone_at_work, t.telf", {"612345678"});
  expect_class("personal_note", "appointments.diagnosis, patients.allergies");
  expect_class("street", "orders.billing_line1, clients.adr1");
  expect_class("birth_date", "t.gebtag, t.ddn, t.date_naiss, t.f_nac");
  for (const char* table : {"employee_pay", "employee_bonuses", "remuneraciones", "fiches_paye"}) {
    EXPECT_TRUE(why_hidden(table)) << table;
  }
}

TEST(Classifier, OtherColumnsShowThatRowsArePeople) {
  const auto subject = [](std::string_view table, std::string_view first, std::string_view second) {
    const std::array<ColumnEvidence, 2> columns = {{{table, first}, {table, second}}};
    return subject_of_table(table, columns);
  };
  EXPECT_EQ(subject("clients", "nom", "prenom"), Subject::kPeople);
  EXPECT_EQ(subject("t", "name", "dob"), Subject::kPeople);
  EXPECT_EQ(subject("clients", "nom", "ville"), Subject::kCustomers);
}

TEST(Classifier, LeavesCodesPlacesAndMeasuresAlone) {
  expect_class("ordinary",
               "invoices.invoice_no, t.gl_account, t.artikelnummer, t.rechnungsnummer, "
               "t.kundennummer, t.part_no",
               {"0815-471100"});
  expect_class("ordinary", "t.order_number, products.code", {"AB123456C"});
  expect_class("ordinary", "stores.name, stores.city, cities.name", {"Victor Hugo"});
  expect_class("ordinary", "crm_lead.name");
  expect_class("ordinary",
               "t.phone_revenue, t.phone_calls, t.street_revenue, customers.mobile_visits, "
               "employees.extension_days, t.wage_expense, t.credit_card_limit, t.input_tokens",
               {"52000", "250"});
  for (const char* table : {"token_usage", "compensation_claims", "lohnfertigung"}) {
    EXPECT_FALSE(why_hidden(table)) << table;
  }
}

}  // namespace
}  // namespace erp_bridge::privacy
