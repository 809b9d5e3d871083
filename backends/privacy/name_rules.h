#pragma once

#include <vector>

#include "backends/privacy/classifier_words.h"
#include "backends/privacy/data_class.h"

namespace erp_bridge::privacy {

struct NameRule {
  DataClass data_class;
  Terms anywhere;
  Terms of_a_party;  // only in a table of people or customers
};

// The first that fits decides: "email address" is not a street.
extern const std::vector<NameRule> kRules;

// Whole names of columns that mean a detail only in certain tables.
struct TableRule {
  DataClass data_class;
  Terms tables;
  Terms columns;
};

extern const std::vector<TableRule> kTableRules;

// Words that mean a detail in a table of people.
struct PersonalRule {
  DataClass data_class;
  Terms terms;
  bool needs_amounts = false;  // "Basic" may be a member's plan, and "Allowance" their days off
};

extern const std::vector<PersonalRule> kPersonalRules;

// Text about a person, in a table of people or of their care.
extern const Terms kCareNotes;

}  // namespace erp_bridge::privacy
