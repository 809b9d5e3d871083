#include "backends/privacy/classifier_fit.h"

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/sampled_values.h"
#include "backends/privacy/written_digits.h"

namespace erp_bridge::privacy {
namespace {

// After a detail's name, one of these is what the column is about: `address_city`.
const Terms kAbout(
    "is has type kind status verified confirmed valid enabled allowed required flag opt optin "
    "optout consent subscribed count total avg average sum length format template subject campaign "
    "provider domain brand model currency frequency policy attempts expiry expires expiration exp "
    "lastfour sent opened clicked bounced changed updated at city country state region province "
    "zip zipcode postal postcode town web url site website rate cost fee price amount sales orders "
    "used usage typ art anzahl stadt ort plz land ville pays tipo ciudad pais provincia date datum "
    "fecha revenue calls minutes visits days opens expense limit kosten grade band scale level "
    "step period cycle method eligible hours gruppe stufe tage niveau echelon nivel categoria "
    "grille rating grd followers");
// These are so before it too: `has_phone`. "Website password" is a password.
const Terms kLeading(
    "is has type count total avg average sum length used cost fee price amount rate opt optin "
    "optout consent anzahl tipo ville pays ciudad pais provincia date datum fecha niveau grille "
    "echelon nivel categoria");
const Terms kKeys("id fk key uuid");

bool is_yes_or_no(std::string_view value) { return !value.empty() && is_date_or_flag(value); }

bool has_few_digits(std::string_view value) {
  constexpr ptrdiff_t kShortestAccount = 6;
  return std::ranges::count_if(value, is_digit) < kShortestAccount;
}

// Whether the values are the detail itself, whatever the name's other words say.
bool values_are(DataClass data_class, const Words& rest, const ColumnEvidence& column) {
  static const Terms labels("type kind brand status provider policy format typ tipo");
  static const Terms statistics("count avg average sum anzahl expense");
  switch (data_class) {
    case DataClass::kSecret:
      return !rest.ends_with(labels) && !std::ranges::all_of(column.sample, is_date_flag_or_count);
    case DataClass::kPhone: return holds_dialable_digits(column);
    case DataClass::kNationalId:
    case DataClass::kTaxId:
    case DataClass::kBankAccount: return most_values(column, is_long_number);
    case DataClass::kStreet: return most_values(column, has_house_number);
    case DataClass::kPay: return !rest.has(statistics) && most_values(column, is_amount);
    default: return false;
  }
}

bool is_about_it(DataClass data_class, const Words& words, const Words::Match& match,
                 const ColumnEvidence& column) {
  static const Terms units("amount rate total cost url");
  static const Terms online("web website url");
  const bool is_measure = data_class == DataClass::kPay || data_class == DataClass::kPhoto ||
                          data_class == DataClass::kPersonalNote;
  const auto has = [&](const Words& part, const Terms& terms) {
    return (is_measure ? part.without(units) : part).has(terms);
  };
  const Words rest = words.without(match);
  if (!has(rest, kAbout) || values_are(data_class, rest, column)) return false;
  const Words before = words.before(match);
  const bool may_be_short = data_class == DataClass::kSecret || data_class == DataClass::kPay;
  // `phone_verified_at` is a time, and `phone_at_work` a phone.
  static const Terms at("at");
  const Words after = words.rest_of_clause(match);
  return has(after.ends_with(at) ? after : after.without(at), kAbout) || has(before, kLeading) ||
         (data_class == DataClass::kStreet && before.ends_with(online)) ||
         all_values(column, may_be_short ? is_date_or_flag : is_date_flag_or_count);
}

}  // namespace

bool can_hold(DataClass data_class, const Words& words, const Words::Match& match,
              const ColumnEvidence& column) {
  const Words before = words.before(match);
  const Words after = words.rest_of_clause(match);
  if (data_class != DataClass::kPay && holds_money(column)) return false;
  if (data_class == DataClass::kBirthDate) {
    static const Terms others("is has flag country discount offer sent");
    return !after.has(others) && (!before.has(others) || most_values(column, starts_with_date));
  }
  if (column.kind == ValueKind::kDate || holds_dates(column) ||
      is_about_it(data_class, words, match, column))
    return false;
  static const Terms counted("tokens");
  static const Terms of_a_model("input output prompt completion");
  if (words.ends_with(counted) &&
      (holds_numbers(column) || (column.sample.empty() && before.has(of_a_model))))
    return false;
  static const Terms of_the_business(
      "incl including excl excluding without before after interest operating rental fertigungs "
      "fuhr arbeits");
  if (data_class == DataClass::kPay && column.subject != Subject::kPeople &&
      before.ends_with(of_the_business)) {
    return false;
  }
  const bool is_key = after.has(kKeys) || before.ends_with(kKeys);
  if (is_key && (holds_numbers(column) || data_class == DataClass::kStreet)) return false;
  switch (data_class) {
    case DataClass::kEmail: return !holds_numbers(column) && !all_values(column, is_yes_or_no);
    case DataClass::kPersonName:
      return !holds_numbers(column) && !all_values(column, starts_with_date);
    // `tax_id` is as often the key of a table of tax rates.
    case DataClass::kTaxId: return !all_values(column, is_short_number);
    // `account_number` is as often the one that the business gave its customer.
    case DataClass::kBankAccount: {
      static const Terms banks("*bank* *bancaire bancaria iban bban rib sortcode routingnumber");
      return words.has(banks) || !all_values(column, has_few_digits);
    }
    default: return true;
  }
}

}  // namespace erp_bridge::privacy
