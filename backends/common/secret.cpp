#include "backends/common/secret.h"

#include <nlohmann/json.hpp>

#include "backends/common/http_client.h"
#include "backends/common/text.h"

namespace erp_bridge {

Secret::Secret(std::string value) : value_(std::move(value)) {
  const auto as_json = [&](bool ascii_only) {
    const std::string quoted =
        nlohmann::json(value_).dump(-1, ' ', ascii_only, nlohmann::json::error_handler_t::replace);
    return quoted.substr(1, quoted.size() - 2);
  };
  const std::string in_python = replace_all(value_, "\\", "\\\\");
  escaped_forms_ = {as_json(true), as_json(false), in_python, replace_all(in_python, "'", "\\'"),
                    percent_encode(value_)};
  std::erase(escaped_forms_, value_);
}

std::string hide_secrets(std::string_view text, const std::vector<Secret>& secrets) {
  std::string hidden(text);
  for (const Secret& secret : secrets) {
    for (const std::string& form : secret.escaped_forms())
      hidden = replace_all(hidden, form, kHiddenSecret);
    hidden = replace_all(hidden, secret.reveal(), kHiddenSecret);
  }
  return hidden;
}

}  // namespace erp_bridge
