#pragma once

#include <map>
#include <string>
#include <string_view>

namespace YAML {
class Node;
}

namespace erp_bridge {

// A YAML value that holds further values, made ready for decode(). Every scalar becomes text, so
// that the declared type decides what `007` or `no` means.
class YamlStructure {
 public:
  // Throws Error with `file` and the line.
  YamlStructure(const std::string& key, int line, const YAML::Node& value, std::string_view file);

  const std::string& json() const { return json_; }

  // Of the value at a path such as roles.sales.tools[1], or of the nearest one around it.
  int line_of(std::string path) const;

 private:
  std::string json_;
  std::map<std::string, int> lines_;
};

// A scalar's text as it was written. Throws Error for one that YAML has taken apart.
std::string yaml_text(const YAML::Node& node, std::string_view file);

}  // namespace erp_bridge
