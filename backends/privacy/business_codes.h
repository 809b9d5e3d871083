#pragma once

// What a business calls the numbers that it gives to papers and things. They are often written
// like phone numbers, and only the word before them, or above them, tells.

#include <string_view>

#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {

extern const Terms kPapers;
extern const Terms kCodeWords;

// `invoice_no`, `SKU`, `Kundennummer`.
bool names_a_business_code(const Words& column_name);

enum class CodeLabel {
  kNone,
  kPaper,   // "invoice", which may also end a sentence
  kNumber,  // "invoice no."
  kThing,   // "tracking no." or "IMEI": such numbers have check digits, as cards do
};

// What the words at the end of `before` say of the number that follows them.
CodeLabel code_label_of(std::string_view before);

}  // namespace erp_bridge::privacy
