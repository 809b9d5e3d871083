#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace erp_bridge {

// A password or key. It has no conversion to text, so that it cannot be printed by accident.
class Secret {
 public:
  Secret() = default;
  explicit Secret(std::string value);

  bool empty() const { return value_.empty(); }
  const std::string& reveal() const { return value_; }

  // How it looks once escaped for JSON, Python or a URL, where that differs.
  const std::vector<std::string>& escaped_forms() const { return escaped_forms_; }

 private:
  std::string value_;
  std::vector<std::string> escaped_forms_;
};

inline constexpr std::string_view kHiddenSecret = "[hidden]";

// For text from elsewhere, which may repeat what it was sent.
std::string hide_secrets(std::string_view text, const std::vector<Secret>& secrets);

}  // namespace erp_bridge
