#pragma once

#include <string>
#include <string_view>

namespace erp_bridge::privacy {

// Whether the text starts as a password hash, a token or a well-known service's key does.
bool is_credential(std::string_view text);

// Masks those inside other text.
void mask_credentials(std::string& text);

// The user and password of a URL: postgres://***@host/shop.
void mask_logins(std::string& text);

}  // namespace erp_bridge::privacy
