#include "backends/privacy/classifier.h"

#include <fmt/core.h>

#include "backends/privacy/classifier_content.h"
#include "backends/privacy/classifier_fit.h"
#include "backends/privacy/name_rules.h"
#include "backends/privacy/subject.h"

namespace erp_bridge::privacy {
namespace {

const Terms kStaffPay(
    "pay bonus compensation hourlyrate dailyrate commission stundensatz hourlycost annualcomp "
    "totalcomp verguetung vergutung entgelt bezuege bezuge monatsbrutto tauxhoraire retribucion "
    "nomina paga prime");
const Terms kNotes(
    "note comment remark bio biography notiz* bemerkung* commentaire remarque nota "
    "comentario observaciones");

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
  for (const TableRule& rule : kTableRules) {
    const auto match = words.find(rule.columns);
    if (!match || !words.without(*match).empty() || !Words(column.table).has(rule.tables)) continue;
    // A short number under such a name is a key or a count.
    if (match->term == "pin" || !holds_numbers(column) || holds_dialable_digits(column)) {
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
  static const Terms earnings("gross net brutto netto bruto brut neto rate");
  static const Terms periods("monthly annual yearly mensuel annuel mensual anual");
  if (const auto match = words.find(earnings);
      match && words.first_clause().without(earnings).without(periods).empty()) {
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
  static const Terms halves("first last given");
  const bool lists_parties = subject == Subject::kPeople || subject == Subject::kCustomers;
  if (lists_parties && !words.empty() && words.without(halves).empty()) return person;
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
  const bool is_invoiced = rest.without(kCustomers).without(invoiced).empty() &&
                           (name || subject == Subject::kCustomers ||
                            subject_of_table(column.table) == Subject::kCustomers);
  return is_invoiced || words.has(legal_names) ? customer : Classification{};
}

// Products, firms and shops are often called after people, and codes are written like phones.
bool names_a_thing(const ColumnEvidence& column, const Words& words, DataClass guess) {
  static const Terms things(
      "product item article artikel produkt produit producto brand company supplier vendor artist "
      "composer title category sku isbn ean gtin barcode version mpn");
  static const Terms places("city cities town store shop");
  if (words.has(things)) return true;
  const Words table(column.table);
  if (words.without(kNames).empty() && table.ends_with(things)) return true;
  if (guess == DataClass::kPersonName) {
    return words.without(kNames).empty() ? table.ends_with(places)
                                         : words.without(kNames).without(places).empty();
  }
  const bool is_code = guess == DataClass::kPhone || guess == DataClass::kNationalId;
  const bool in_a_register = table.ends_with(things) || table.ends_with(kPapers);
  return is_code && (names_a_business_code(words) ||
                     (in_a_register && !words.empty() && words.without(kCodeWords).empty()));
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
  const bool is_guess = by_content.data_class == DataClass::kPersonName ||
                        by_content.data_class == DataClass::kPhone ||
                        by_content.data_class == DataClass::kStreet ||
                        by_content.data_class == DataClass::kNationalId ||
                        by_content.data_class == DataClass::kIpAddress;
  const bool is_known =
      by_name.data_class != DataClass::kOrdinary && by_content.data_class == DataClass::kPersonName;
  const bool overruled =
      is_guess && (is_known || names_a_thing(column, words, by_content.data_class));
  return by_content.data_class == DataClass::kOrdinary || overruled ? by_name : by_content;
}

}  // namespace erp_bridge::privacy
