#include "backends/privacy/classifier_detail.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/business_codes.h"
#include "backends/privacy/classifier_fit.h"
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

}  // namespace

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
    // "Facebook leads" are counted.
    const bool is_count = rule.data_class == DataClass::kPersonalNote && holds_numbers(column);
    if (!match && of_a_party && !is_count) match = words.find(rule.of_a_party);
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

}  // namespace erp_bridge::privacy
