#include "backends/privacy/classifier_fit.h"

#include <algorithm>

#include "backends/common/text.h"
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
    "fecha revenue calls minutes visits days opens expense limit");
// These are so before it too: `has_phone`. "Website password" is a password.
const Terms kLeading(
    "is has type count total avg average sum length used cost fee price amount rate opt optin "
    "optout consent anzahl tipo ville pays ciudad pais provincia date datum fecha");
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

bool most_values(const ColumnEvidence& column, bool (*test)(std::string_view)) {
  const auto filled = std::ranges::count_if(column.sample, [](auto& v) { return !v.empty(); });
  return std::ranges::count_if(column.sample, test) * 2 > filled;
}

bool is_date_or_flag(std::string_view value) { return is_flag(value) || starts_with_date(value); }

bool is_date_flag_or_count(std::string_view value) {
  return is_date_or_flag(value) || is_short_number(value);
}

bool is_long_number(std::string_view value) {
  constexpr ptrdiff_t kFewestDigits = 8;
  return std::ranges::count_if(value, is_digit) >= kFewestDigits && !is_date_flag_or_count(value);
}

bool is_dialable(std::string_view value) {
  return is_long_number(value) && value.find_first_not_of("0123456789+-./() ") == std::string::npos;
}

bool is_amount(std::string_view value) {
  return std::ranges::count_if(value, is_digit) >= 3 && !starts_with_date(value);
}

// Longer than a postcode.
bool has_house_number(std::string_view value) {
  return std::ranges::count_if(value, is_letter) > 5 && std::ranges::any_of(value, is_digit) &&
         value.find(' ') != std::string_view::npos && !starts_with_date(value);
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
  const bool is_measure = data_class == DataClass::kPay || data_class == DataClass::kPhoto;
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

bool holds_numbers(const ColumnEvidence& column) {
  return column.kind == ValueKind::kNumber || all_values(column, is_short_number);
}

bool holds_flags(const ColumnEvidence& column) { return all_values(column, is_flag); }

bool holds_dialable_digits(const ColumnEvidence& column) {
  return most_values(column, is_dialable);
}

bool can_hold(DataClass data_class, const Words& words, const Words::Match& match,
              const ColumnEvidence& column) {
  const Words before = words.before(match);
  const Words after = words.rest_of_clause(match);
  if (data_class == DataClass::kBirthDate) {
    static const Terms others("is has flag country discount offer sent");
    return !after.has(others) && (!before.has(others) || most_values(column, starts_with_date));
  }
  if (column.kind == ValueKind::kDate || is_about_it(data_class, words, match, column))
    return false;
  static const Terms counted("tokens");
  static const Terms of_a_model("input output prompt completion");
  if (words.ends_with(counted) &&
      (holds_numbers(column) || (column.sample.empty() && before.has(of_a_model))))
    return false;
  static const Terms as_a_part("incl including excl excluding without before after");
  if (data_class == DataClass::kPay && before.ends_with(as_a_part)) return false;
  const bool is_key = after.has(kKeys) || before.ends_with(kKeys);
  if (is_key && (holds_numbers(column) || data_class == DataClass::kStreet)) return false;
  switch (data_class) {
    case DataClass::kEmail:
    case DataClass::kPersonName: return !holds_numbers(column);
    // `tax_id` is as often the key of a table of tax rates.
    case DataClass::kTaxId: return !all_values(column, is_short_number);
    default: return true;
  }
}

}  // namespace erp_bridge::privacy
