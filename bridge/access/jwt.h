#pragma once

#include <string_view>

#include "backends/common/json_reader.h"
#include "bridge/access/issuer_keys.h"

namespace erp_bridge {

// The claims of a token that this issuer signed for this audience, and that is in date.
// Throws Refusal, which quotes nothing of the token, or Error if the issuer's keys cannot be had.
JsonDocument verify_jwt(std::string_view token, IssuerKeys& issuer, std::string_view audience);

// A claim that is one text or a list of them.
std::vector<std::string_view> texts_of(JsonView claim);

}  // namespace erp_bridge
