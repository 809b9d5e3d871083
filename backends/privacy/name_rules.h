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

// What a business numbers, and what it calls those numbers.
extern const Terms kPapers;
extern const Terms kCodeWords;

// `invoice_no` or `Artikelnummer`, whose values may be written like phone numbers.
bool names_a_business_code(const Words& name);

}  // namespace erp_bridge::privacy
