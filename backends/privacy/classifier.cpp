#include "backends/privacy/classifier.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/business_codes.h"
#include "backends/privacy/classifier_content.h"
#include "backends/privacy/classifier_fit.h"
#include "backends/privacy/classifier_party.h"
#include "backends/privacy/name_rules.h"
#include "backends/privacy/sampled_values.h"
#include "backends/privacy/subject.h"

namespace erp_bridge::privacy {
namespace {

Classification because_of(DataClass data_class, const Words::Match& match) {
  return {data_class, fmt::format("its name has '{}'", match.term)};
}

// What is personal only where each row is a person.
Classification classify_personal(const ColumnEvidence& column, const Words& words) {
  static const Terms earnings("gross net brutto netto bruto brut neto rate");
  static const Terms periods(
      "monthly annual yearly weekly daily day hourly mensuel annuel mensual anual");
  if (const auto match = words.find(earnings);
      match && words.first_clause().without(earnings).without(periods).empty()) {
    return because_of(DataClass::kPay, *match);
  }
  for (const PersonalRule& rule : kPersonalRules) {
    const auto match = words.find(rule.terms);
    if (!match || !can_hold(rule.data_class, words, *match, column)) continue;
    const bool has_amounts = column.sample.empty() ? column.kind == ValueKind::kNumber
                                                   : std::ranges::any_of(column.sample, is_amount);
    if (has_amounts || !rule.needs_amounts) return because_of(rule.data_class, *match);
  }
  // No list has every licence and policy. What is neither the firm's own number for the person nor
  // that of a paper is likely to be one.
  static const Terms numbers("no nr num *nummer number numero");
  static const Terms own("personal pers payroll badge membership card loyalty account");
  const Words kind = words.without(kCodeWords).without(kPeople).without(kCustomers).without(own);
  const auto is_long = [](std::string_view value) {
    return value.size() >= 9 && std::ranges::count_if(value, is_digit) >= 6;
  };
  if (words.has(numbers) && !kind.empty() && !kind.has(kPapers) && most_values(column, is_long)) {
    return {DataClass::kNationalId, "it gives each person a long number"};
  }
  return {};
}

// Names that mean a detail only when the values are written like one.
Classification classify_hint(const ColumnEvidence& column, const Words& words, bool of_a_party) {
  static const Terms phones(
      "mobile mobil mobiel mob cell handy gsm portable movil *phon *phone phn ph tfn landline "
      "directline ddi dialled dialed callerid sms festnetz fijo iceno icenumber emergencyno "
      "emergencynumber");
  if (const auto match = words.find(phones); match && holds_dialable_digits(column)) {
    return because_of(DataClass::kPhone, *match);
  }
  static const Terms coordinates("lat lng lon latitude longitude latitud longitud gps coordinate");
  static const Terms doors("ship shipping delivery deliveries dropoff home address addresses");
  if (const auto match = words.find(coordinates);
      match && most_values(column, is_coordinate) &&
      (of_a_party || words.has(doors) || Words(column.table).has(doors))) {
    return because_of(DataClass::kStreet, *match);
  }
  return {};
}

Classification classify_by_subject(const ColumnEvidence& column, const Words& words,
                                   Subject subject) {
  if (subject == Subject::kSecretsByKey && words.are_only(kValueColumns))
    return {DataClass::kSecret, "the keys beside it name secrets"};
  if (subject == Subject::kDetailsByKey && words.are_only(kValueColumns))
    return {DataClass::kPersonalNote, "the keys beside it name personal details"};
  if (subject != Subject::kPeople && subject != Subject::kCare) return {};
  if (const auto match = words.find(kCareNotes);
      match && can_hold(DataClass::kPersonalNote, words, *match, column)) {
    return because_of(DataClass::kPersonalNote, *match);
  }
  return subject == Subject::kPeople ? classify_personal(column, words) : Classification{};
}

Classification classify_detail(const ColumnEvidence& column, const Words& words, Subject subject) {
  const bool of_a_party = subject == Subject::kPeople || subject == Subject::kCustomers ||
                          subject == Subject::kFirms || words.has(kPeople) ||
                          words.has(kCustomers) || words.has(kFirms);
  // "Wages" or "Telephone" in a budget by month.
  const bool is_total =
      subject == Subject::kPeriods && !of_a_party && (holds_numbers(column) || holds_money(column));
  for (const NameRule& rule : kRules) {
    if (is_total && (rule.data_class == DataClass::kPay || rule.data_class == DataClass::kPhone))
      continue;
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
  static const Terms address_tables("*address addresses *adresse adressen direccion direcciones");
  static const Terms lines("line zeile ligne linea");
  if (const auto match = words.find(lines); match && Words(column.table).has(address_tables)) {
    return because_of(DataClass::kStreet, *match);
  }
  Classification hinted = classify_hint(column, words, of_a_party);
  if (hinted.data_class != DataClass::kOrdinary) return hinted;
  return classify_by_subject(column, words, subject);
}

// Products, firms and shops are often called after people, and codes are written like phones.
bool names_a_thing(const ColumnEvidence& column, const Words& words, DataClass guess) {
  static const Terms things(
      "product item article artikel produkt produit producto brand company supplier vendor artist "
      "composer title category sku isbn ean gtin barcode version mpn model modell collection");
  static const Terms places(
      "city cities town store shop room hall venue school county state country ort stadt ville "
      "ciudad");
  if (words.has(things)) return true;
  const Words table(column.table);
  if (words.without(kNames).empty() && table.ends_with(things)) return true;
  if (guess == DataClass::kPersonName) {
    return words.without(kNames).empty() ? table.ends_with(places)
                                         : words.without(kNames).without(places).empty();
  }
  const bool is_code = guess == DataClass::kPhone || guess == DataClass::kNationalId;
  const bool in_a_register = table.ends_with(things) || table.ends_with(kPapers);
  return is_code && (names_a_business_code(words) || (in_a_register && words.are_only(kCodeWords)));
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
  by_name = classify_party(column, words, subject);
  if (by_name.data_class == DataClass::kPersonName || by_name.data_class == DataClass::kStreet ||
      column.kind == ValueKind::kDate) {
    return by_name;
  }
  Classification by_content = classify_content(column.sample);
  const bool is_guess = by_content.data_class == DataClass::kPersonName ||
                        by_content.data_class == DataClass::kPhone ||
                        by_content.data_class == DataClass::kStreet ||
                        by_content.data_class == DataClass::kNationalId ||
                        by_content.data_class == DataClass::kIpAddress;
  // A customer may well be a person, but a parcel may go to somebody who is no customer.
  static const Terms parcels("ship shipping shipto");
  const bool is_known = by_name.data_class != DataClass::kOrdinary && !words.has(parcels) &&
                        by_content.data_class == DataClass::kPersonName;
  const bool overruled =
      is_guess && (is_known || names_a_thing(column, words, by_content.data_class));
  if (by_content.data_class != DataClass::kOrdinary && !overruled) return by_content;
  static const Terms posts("title position role job department poste puesto cargo");
  if (by_name.data_class == DataClass::kOrdinary && subject == Subject::kPeople &&
      holds_prose(column) && !words.has(posts)) {
    return {DataClass::kPersonalNote, "it has sentences, in a table of people"};
  }
  return by_name;
}

}  // namespace erp_bridge::privacy
