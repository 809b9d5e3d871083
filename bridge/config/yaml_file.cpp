#include "bridge/config/yaml_file.h"

#include <yaml-cpp/yaml.h>

#include <set>

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge {
namespace {

int line_of(const YAML::Mark& mark) { return std::max(mark.line, 0) + 1; }

Error not_a_setting(std::string_view file, int line) {
  return Error("{}:{}: settings are written as `name: value`, with a space after the colon.", file,
               line);
}

FileEntry entry_of(const YAML::Node& key, const YAML::Node& value, std::string_view file) {
  FileEntry entry{.name = key.Scalar(), .line = line_of(key.Mark())};
  if (!value.IsMap() && !value.IsSequence()) {
    entry.value = yaml_text(value, file);
    return entry;
  }
  entry.structure.emplace(entry.name, entry.line, value, file);
  if (value.IsMap()) return entry;
  std::vector<std::string> items;
  for (const YAML::Node& item : value) {
    if (item.IsMap() || item.IsSequence()) return entry;
    items.push_back(item.Scalar());
  }
  entry.value = join(items, ",");
  entry.is_plain_list = true;
  return entry;
}

std::vector<YAML::Node> load(const std::string& text, std::string_view file) {
  // yaml-cpp takes a lone CR for part of a line, and a quote left open before a final line end for
  // closed. Either would swallow the settings that follow.
  std::string lines = unix_line_ends(text);
  lines.erase(lines.find_last_not_of(" \t\n") + 1);
  if (lines.find('\0') != std::string::npos) throw Error("{}:1: save this file as UTF-8.", file);
  try {
    return YAML::LoadAll(lines);
  } catch (const YAML::Exception& error) {
    const bool odd_space = lines.find("\u00A0") != std::string::npos;
    throw Error("{}:{}: this is not valid YAML ({}).", file, line_of(error.mark),
                odd_space ? "the file holds a non-breaking space; retype it"
                : error.msg == YAML::ErrorMsg::EOF_IN_SCALAR ? "a quote above is never closed"
                                                             : error.msg);
  }
}

}  // namespace

std::vector<FileEntry> parse_yaml_settings(const std::string& text, std::string_view file) {
  std::vector<FileEntry> entries;
  std::set<std::string> seen;
  for (const YAML::Node& document : load(text, file)) {
    if (document.IsNull()) continue;
    if (!document.IsMap()) throw not_a_setting(file, line_of(document.Mark()));
    for (const auto& member : document) {
      const FileEntry& entry = entries.emplace_back(entry_of(member.first, member.second, file));
      // Not quoted: what follows the colon may be a password.
      if (entry.name.find_first_of(":= ") != std::string::npos)
        throw not_a_setting(file, entry.line);
      if (!seen.insert(replace_all(ascii_lower(entry.name), "-", "_")).second) {
        throw Error("{}:{}: '{}' is given twice.", file, entry.line, excerpt(entry.name));
      }
    }
  }
  return entries;
}

}  // namespace erp_bridge
