#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "backends/privacy/data_class.h"

namespace erp_bridge::privacy {

// How many values make a good sample.
inline constexpr size_t kSampleSize = 100;

// What a column's declared type says of its values. Sheets declare none.
enum class ValueKind { kUnknown, kText, kNumber, kDate, kBoolean, kBinary };

// What a row of a table stands for.
enum class Subject {
  kOther,
  kPeople,
  kCustomers,
  kFirms,
  kCare,     // a patient's visit, or somebody's absence
  kPeriods,  // the company's figures for a month or a year
  // A key and its value, where some keys name a secret, or else a personal detail.
  kSecretsByKey,
  kDetailsByKey,
};

struct ColumnEvidence {
  std::string_view table;  // or sheet; may have a schema before it
  std::string_view name;
  std::span<const std::string> sample;  // values as text, without NULLs; may be empty
  ValueKind kind = ValueKind::kUnknown;
  std::optional<Subject> subject;  // where more is known than the table's name says
};

struct Classification {
  DataClass data_class = DataClass::kOrdinary;
  std::string reason;  // completes "because …", and quotes no value; empty when ordinary
};

// By name, in any word style, in English, German, French or Spanish; and else by content.
Classification classify(const ColumnEvidence& column);

// The reason, if the table's name says that it holds payroll or credentials.
std::optional<std::string> why_hidden(std::string_view table);

// The same for a line above a sheet's table. "Costs excl. salaries" hides nothing.
std::optional<std::string> why_title_hides(std::string_view title);

}  // namespace erp_bridge::privacy
