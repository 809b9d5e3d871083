#pragma once

#include <string>
#include <string_view>

namespace erp_bridge::privacy {

// What to look for. Card numbers and keys are always masked.
struct FreeTextTargets {
  bool emails = true;
  bool phones = true;
  bool bank_accounts = true;
};

// Masks contact details that stand inside other text, in time linear in its length. Best effort:
// digits count as a phone number only when written or labelled as one, so that order numbers,
// dates and amounts are left alone.
void mask_free_text(std::string& text, FreeTextTargets targets = {});

}  // namespace erp_bridge::privacy
