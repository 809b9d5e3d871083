#pragma once

#include <span>
#include <string_view>

#include "backends/privacy/classifier.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {

extern const Terms kPeople;
extern const Terms kCustomers;
extern const Terms kFirms;
extern const Terms kNames;
extern const Terms kValueColumns;  // of a table of keys and values

// By its last word: `dim_employees` has people, `employee_roles` does not. And by its
// `columns`, if given: only people have a birth date.
Subject subject_of_table(std::string_view table, std::span<const ColumnEvidence> columns = {});

// People name sheets freely, so a word anywhere in `names` counts: those of its folder, file, tab
// and title. So do the `columns` that only a list of people has.
Subject subject_of_sheet(std::string_view names, std::span<const ColumnEvidence> columns = {});

}  // namespace erp_bridge::privacy
