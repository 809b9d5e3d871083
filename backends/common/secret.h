#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace erp_bridge {

// A password or key. It has no conversion to text, so that it cannot be printed by accident.
class Secret {
 public:
  Secret() = default;
  explicit Secret(std::string value) : value_(std::move(value)) {}

  bool empty() const { return value_.empty(); }
  const std::string& reveal() const { return value_; }

 private:
  std::string value_;
};

inline constexpr std::string_view kHiddenSecret = "[hidden]";

// For text from elsewhere, which may repeat what it was sent.
std::string hide_secrets(std::string_view text, const std::vector<Secret>& secrets);

}  // namespace erp_bridge
