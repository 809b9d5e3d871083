#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace erp_bridge::cli {

// JSON for showing to a person: members keep their order, and numbers their digits.
struct JsonTree {
  enum class Kind { kText, kNumber, kList, kObject };

  Kind kind = Kind::kText;
  std::string name;  // as a member
  std::string text;  // empty for null
  std::vector<JsonTree> children;

  // For JSON that this program wrote.
  static JsonTree parse(std::string_view json);

  bool is_scalar() const { return kind == Kind::kText || kind == Kind::kNumber; }

  // An empty tree if there is no such member.
  const JsonTree& operator[](std::string_view member) const;
};

}  // namespace erp_bridge::cli
