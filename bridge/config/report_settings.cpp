#include "bridge/config/report_settings.h"

#include "backends/common/codec.h"
#include "backends/common/embedded.h"
#include "backends/common/text.h"
#include "bridge/config/yaml_file.h"

namespace erp_bridge {
namespace {

using Type = sql::Parameter::Type;

std::vector<FileEntry> entries_of(std::string_view path) {
  return parse_yaml_settings(std::string(embedded_file(path)), path);
}

template <class T>
T value_of(const std::vector<FileEntry>& entries, std::string_view key) {
  const FileEntry& entry = *std::ranges::find(entries, key, &FileEntry::name);
  return decode<T>(JsonDocument::parse(entry.structure.value().json()).root(), Input::kArguments);
}

}  // namespace

sql::Parameter ToolParameter::read(std::string_view name, JsonView given) const {
  const Place root;
  const Place place = root.member(name);
  const JsonDocument fallback = JsonDocument::of_string(default_value.value_or(""));
  if (codec_detail::is_blank(given)) given = fallback.root();
  if (codec_detail::is_blank(given)) {
    if (!optional) throw codec_detail::missing(place, description);
    return {type};
  }
  const Rules rules{min, max};
  switch (type) {
    case Type::kInteger: return {type, std::to_string(Codec<int64_t>::read(given, rules, place))};
    case Type::kNumber: return {type, Codec<Decimal>::read(given, rules, place).to_string()};
    case Type::kDate: return sql::Parameter::of(Codec<Date>::read(given, rules, place));
    case Type::kBoolean: return {type, Codec<bool>::read(given, rules, place) ? "1" : "0"};
    case Type::kText: break;
  }
  const std::string text = Codec<std::string>::read(given, rules, place);
  if (choices.empty()) return {type, text};
  const auto choice = std::ranges::find(choices, fold(text), fold);
  if (choice == choices.end()) throw place.must_be("one of " + join(choices), given);
  return {type, *choice};
}

void ToolParameter::validate() const {
  if (!choices.empty() && type != Type::kText) throw BadValue("only text can have choices");
  if ((min || max) && (type == Type::kDate || type == Type::kBoolean)) {
    throw BadValue("a {} has no min or max", name_of(type));
  }
  if (default_value) read("default", {});
}

void CustomTool::validate() const {
  std::vector<std::string> used;
  try {
    used = sql::parameter_names(sql);
  } catch (const Refusal& refusal) {
    throw BadValue("{}", refusal.what());
  }
  for (const auto& [name, parameter] : parameters) {
    if (name == "limit" || name == "offset") throw BadValue("every tool has a {} already", name);
    if (name != ascii_lower(name))
      throw BadValue("write the parameter {} in lower case", excerpt(name));
    if (std::ranges::count(used, name) == 0)
      throw BadValue("its sql never uses :{}", excerpt(name));
  }
  for (const std::string& name : used) {
    if (!parameters.contains(name))
      throw BadValue("its sql uses :{}, which is not among its parameters", name);
  }
}

const reports::BuiltIn& built_in_reports() {
  static const reports::BuiltIn built_in = [] {
    const std::vector<FileEntry> entries = entries_of("config/reports.yaml");
    return reports::BuiltIn{
        value_of<std::map<std::string, reports::Relation>>(entries, "erp_relations"),
        value_of<std::map<std::string, std::string>>(entries, "queries")};
  }();
  return built_in;
}

const Glossary& built_in_glossary() {
  static const auto glossary = value_of<Glossary>(entries_of("config/glossary.yaml"), "glossary");
  return glossary;
}

}  // namespace erp_bridge
