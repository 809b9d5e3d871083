#pragma once

// What a column's sampled values are like. With no sample, only a declared type can say yes.

#include <string_view>

#include "backends/privacy/classifier.h"

namespace erp_bridge::privacy {

using ValueTest = bool (*)(std::string_view);

bool all_values(const ColumnEvidence& column, ValueTest test);
bool most_values(const ColumnEvidence& column, ValueTest test);

bool is_short_number(std::string_view value);  // a key, a count or an amount
bool is_long_number(std::string_view value);   // eight digits or more, however they are grouped
bool is_date_or_flag(std::string_view value);
bool is_date_flag_or_count(std::string_view value);
bool is_amount(std::string_view value);      // three digits or more
bool is_coordinate(std::string_view value);  // to a hundred metres or better
bool has_house_number(std::string_view value);

bool holds_numbers(const ColumnEvidence& column);
bool holds_keys(const ColumnEvidence& column);  // numbers or UUIDs
bool holds_flags(const ColumnEvidence& column);
bool holds_dates(const ColumnEvidence& column);  // as ISO 8601 writes them
bool holds_prose(const ColumnEvidence& column);
bool holds_dialable_digits(const ColumnEvidence& column);

// Amounts with cents, as no phone, card or identity number is written.
bool holds_money(const ColumnEvidence& column);

}  // namespace erp_bridge::privacy
