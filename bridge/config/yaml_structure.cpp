#include "bridge/config/yaml_structure.h"

#include <yaml-cpp/yaml.h>

#include "backends/common/error.h"
#include "backends/common/json_writer.h"
#include "backends/common/text.h"

namespace erp_bridge {
namespace {

// Aliases can make a small file stand for an endless structure.
constexpr size_t kMaxValues = 50'000;
constexpr int kMaxDepth = 16;
constexpr size_t kMaxBytes = 8 << 20;

struct Converter {
  std::string_view file;
  std::map<std::string, int>& lines;
  JsonWriter out;

  void write(const YAML::Node& node, const std::string& path, int line, int depth) {
    if (!lines.emplace(path, line).second) {
      throw Error("{}:{}: '{}' is given twice.", file, line, excerpt(path));
    }
    if (lines.size() > kMaxValues || depth > kMaxDepth || out.size() > kMaxBytes) {
      throw Error("{}:{}: a setting may hold {} values in {} levels and {} MiB, and this is more.",
                  file, line, kMaxValues, kMaxDepth, kMaxBytes >> 20);
    }
    if (node.IsMap()) {
      out.begin_object();
      for (const auto& member : node) {
        out.key(member.first.Scalar());
        write(member.second, path + "." + member.first.Scalar(), member.first.Mark().line + 1,
              depth + 1);
      }
      out.end_object();
    } else if (node.IsSequence()) {
      out.begin_array();
      size_t index = 0;
      for (const YAML::Node& item : node) {
        write(item, fmt::format("{}[{}]", path, index++), item.Mark().line + 1, depth + 1);
      }
      out.end_array();
    } else {
      out.string(yaml_text(node, file));
    }
  }
};

}  // namespace

YamlStructure::YamlStructure(const std::string& key, int line, const YAML::Node& value,
                             std::string_view file) {
  Converter converter{file, lines_, JsonWriter()};
  converter.write(value, key, line, 0);
  json_ = converter.out.take();
}

int YamlStructure::line_of(std::string path) const {
  while (!path.empty() && !lines_.contains(path)) path.pop_back();
  return path.empty() ? lines_.begin()->second : lines_.at(path);
}

std::string yaml_text(const YAML::Node& node, std::string_view file) {
  // YAML takes the ! of an unquoted "!secret" for a tag and drops the word.
  if (node.Tag().size() > 1 && node.Tag().starts_with('!')) {
    throw Error("{}:{}: a value that starts with ! needs quotes.", file, node.Mark().line + 1);
  }
  return node.Scalar();
}

}  // namespace erp_bridge
