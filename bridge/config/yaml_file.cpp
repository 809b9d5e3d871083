#include "bridge/config/yaml_file.h"

#include <yaml-cpp/yaml.h>

#include <set>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge {
namespace {

int line_of(const YAML::Mark& mark) { return std::max(mark.line, 0) + 1; }

FileEntry entry_of(const YAML::Node& key, const YAML::Node& value, std::string_view file) {
  FileEntry entry{.name = key.Scalar(), .line = line_of(key.Mark()), .is_list = value.IsSequence()};
  const auto text_of = [&](const YAML::Node& node) {
    if (node.IsMap() || node.IsSequence()) {
      throw Error(
          "{}:{}: '{}' is not a setting that holds further keys; write each setting at the "
          "start of its own line, as in `backend_url: …`.",
          file, entry.line, excerpt(entry.name));
    }
    // YAML takes the ! of an unquoted "!secret" for a tag and drops the word.
    if (node.Tag().size() > 1 && node.Tag().starts_with('!')) {
      throw Error("{}:{}: a value that starts with ! needs quotes.", file, entry.line);
    }
    return node.Scalar();
  };
  if (entry.is_list) {
    std::vector<std::string> items;
    for (const YAML::Node& item : value) items.push_back(text_of(item));
    entry.value = join(items, ",");
  } else {
    entry.value = text_of(value);
  }
  return entry;
}

std::vector<YAML::Node> load(const std::string& text, std::string_view file) {
  try {
    return YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    throw Error("{}:{}: this is not valid YAML ({}).", file, line_of(error.mark), error.msg);
  }
}

}  // namespace

std::vector<FileEntry> parse_yaml_settings(const std::string& text, std::string_view file) {
  std::vector<FileEntry> entries;
  std::set<std::string> seen;
  for (const YAML::Node& document : load(text, file)) {
    if (document.IsNull()) continue;
    if (!document.IsMap()) {
      throw Error("{}:{}: settings are written as `name: value`, with a space after the colon.",
                  file, line_of(document.Mark()));
    }
    for (const auto& member : document) {
      const FileEntry& entry = entries.emplace_back(entry_of(member.first, member.second, file));
      if (!seen.insert(entry.name).second) {
        throw Error("{}:{}: '{}' is given twice.", file, entry.line, excerpt(entry.name));
      }
    }
  }
  return entries;
}

}  // namespace erp_bridge
