#include "backends/common/secret.h"

#include "backends/common/text.h"

namespace erp_bridge {

std::string hide_secrets(std::string_view text, const std::vector<Secret>& secrets) {
  std::string hidden(text);
  for (const Secret& secret : secrets) hidden = replace_all(hidden, secret.reveal(), kHiddenSecret);
  return hidden;
}

}  // namespace erp_bridge
