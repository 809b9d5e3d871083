#pragma once

#include <chrono>

#include "backends/state/database.h"

namespace erp_bridge::state {

inline constexpr std::chrono::minutes kConfirmationLifetime{10};

// Tokens that each allow one write. Only digests are stored: neither a token nor what it is for can
// be read from the store. Methods throw Refusal for a token that does not allow it, or Error.
class Confirmations {
 public:
  explicit Confirmations(const Location& location,
                         std::chrono::milliseconds lifetime = kConfirmationLifetime);

  // `request` is who asks for what, and `plan` what the ERP would make of that.
  std::string issue(std::string_view request, std::string_view plan);

  // Spends nothing; it spares the ERP the planning of a write that cannot follow.
  void check(std::string_view token, std::string_view request);

  // Of all calls with one token, in any process, at most one returns.
  void spend(std::string_view token, std::string_view request, std::string_view plan);

 private:
  std::unique_ptr<Database> database_;
  std::chrono::milliseconds lifetime_;
};

}  // namespace erp_bridge::state
