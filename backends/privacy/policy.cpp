#include "backends/privacy/policy.h"

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/business_codes.h"
#include "backends/privacy/mask.h"
#include "backends/privacy/written_phones.h"

namespace erp_bridge::privacy {
namespace {

enum class Match { kNone, kGroup, kClass, kColumn, kTableAndColumn };

Match best_match(const std::vector<std::string>& entries, const Column& column) {
  if (entries.empty()) return Match::kNone;
  const auto listed = [&](std::string_view entry) {
    return std::ranges::find(entries, entry) != entries.end();
  };
  const std::string name = fold(column.name);
  // An entry may name a table with or without its schema.
  const std::string table = fold(column.table);
  const std::string bare_table = table.substr(column.may_have_schema ? table.find('.') + 1 : 0);
  if (listed(table + "." + name) || listed(bare_table + "." + name)) return Match::kTableAndColumn;
  if (listed(name)) return Match::kColumn;
  if (column.data_class != DataClass::kOrdinary && listed(name_of(column.data_class))) {
    return Match::kClass;
  }
  if (is_contact_or_identity(column.data_class) && listed("contact")) return Match::kGroup;
  return Match::kNone;
}

// 0815-471100 under "Part no" only looks like a phone number.
bool is_business_code(std::string_view column_name, std::string_view value) {
  constexpr size_t kShortestPhone = 10;
  return value.size() >= kShortestPhone && is_digit(value.front()) &&
         value.find_first_not_of("0123456789-./ ") == std::string_view::npos &&
         phone_length(value, "") > 0 && names_a_business_code(Words(column_name));
}

}  // namespace

bool is_class_entry(std::string_view entry) {
  return fold(entry) == "contact" || std::ranges::count(enum_names(DataClass{}), fold(entry)) > 0;
}

bool entry_names(std::string_view entry, const Column& column) {
  return best_match({fold(entry)}, column) != Match::kNone;
}

Policy::Policy(PolicyOptions options) : options_(std::move(options)) {
  for (auto* entries : {&options_.protect, &options_.reveal}) {
    for (std::string& entry : *entries) entry = fold(entry);
  }
  const auto is_protected = [&](DataClass data_class) {
    return decide({.data_class = data_class}).treatment != Treatment::kShown;
  };
  in_free_text_ = {.emails = is_protected(DataClass::kEmail),
                   .phones = is_protected(DataClass::kPhone),
                   .bank_accounts = is_protected(DataClass::kBankAccount)};
}

Decision Policy::decide(const Column& column) const {
  if (options_.observer) options_.observer(column);
  if (column.data_class == DataClass::kSecret) return {Treatment::kBlocked};
  const bool strict = options_.mode == Mode::kStrict;
  const Treatment when_protected = strict ? Treatment::kBlocked : Treatment::kMasked;

  const Match protect = best_match(options_.protect, column);
  const Match reveal = best_match(options_.reveal, column);
  if (reveal > protect) return {Treatment::kShown, "PII_REVEAL"};
  if (protect != Match::kNone) return {when_protected, "PII_COLUMNS"};

  const bool shown = column.data_class == DataClass::kOrdinary || options_.mode == Mode::kOff ||
                     (column.data_class == DataClass::kCustomerName && !strict);
  return {shown ? Treatment::kShown : when_protected};
}

void Policy::scrub(std::string& value, std::string_view column_name) const {
  FreeTextTargets targets = in_free_text_;
  targets.phones = targets.phones && !is_business_code(column_name, value);
  mask_free_text(value, targets);
}

void Policy::apply(const Column& column, std::optional<std::string>& value) const {
  if (value) apply(column, decide(column), value);
}

void Policy::apply(const Column& column, const Decision& decision,
                   std::optional<std::string>& value) const {
  if (!value) return;
  if (decision.treatment == Treatment::kBlocked) {
    value.reset();
  } else if (decision.treatment == Treatment::kMasked) {
    value = mask(column.data_class, *value);
  } else if (decision.setting.empty()) {
    scrub(*value, column.name);
  } else {
    mask_free_text(*value, {.emails = false, .phones = false, .bank_accounts = false});
  }
}

}  // namespace erp_bridge::privacy
