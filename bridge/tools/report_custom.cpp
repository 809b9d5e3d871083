#include "bridge/tools/report_custom.h"

#include "backends/common/text.h"
#include "bridge/tools/sql_query.h"

namespace erp_bridge {
namespace {

using Type = sql::Parameter::Type;

// With the arguments that every such tool has.
std::map<std::string, ToolParameter> arguments_of(const CustomTool& tool) {
  std::map<std::string, ToolParameter> all = tool.parameters;
  all["limit"] = {Type::kInteger, "Most rows to return.", "200", false, 1};
  all["offset"] = {Type::kInteger, "Rows to skip.", "0", false, 0, 1'000'000'000};
  return all;
}

void describe(JsonWriter& out, const ToolParameter& parameter) {
  constexpr std::array kDescribers = {Codec<std::string>::describe, Codec<int64_t>::describe,
                                      Codec<Decimal>::describe, Codec<Date>::describe,
                                      Codec<bool>::describe};
  kDescribers[static_cast<size_t>(parameter.type)](out, {parameter.min, parameter.max},
                                                   Direction::kInput);
  if (!parameter.choices.empty())
    Codec<std::vector<std::string>>::write(out.key("enum"), parameter.choices);
  if (!parameter.description.empty()) out.key("description").string(parameter.description);
  const auto value = parameter.default_value ? parameter.read("default", {}).text : std::nullopt;
  if (!value) return;
  out.key("default");
  if (parameter.type == Type::kBoolean) {
    out.boolean(*value == "1");
  } else {
    parameter.type == Type::kText || parameter.type == Type::kDate ? out.string(*value)
                                                                   : out.raw(*value);
  }
}

std::string input_schema(const CustomTool& tool) {
  JsonWriter out;
  std::vector<std::string> required;
  out.begin_object().key("type").string("object").key("properties").begin_object();
  for (const auto& [name, parameter] : arguments_of(tool)) {
    describe(out.key(name).begin_object(), parameter);
    out.end_object();
    if (!parameter.optional && !parameter.default_value) required.push_back(name);
  }
  out.end_object();
  if (!required.empty()) Codec<std::vector<std::string>>::write(out.key("required"), required);
  return out.key("additionalProperties").boolean(false).end_object().take();
}

sql::NamedParameters read_arguments(const CustomTool& tool, JsonView given) try {
  const auto declared = arguments_of(tool);
  std::vector<std::string_view> known;
  known.reserve(declared.size());
  for (const auto& [name, parameter] : declared) known.push_back(name);
  if (!given.is_null() && !given.is_object()) throw Place().must_be("an object", given);
  if (given.is_object()) codec_detail::refuse_unknown_keys(given, known, {});
  sql::NamedParameters values;
  for (const auto& [name, parameter] : declared) values[name] = parameter.read(name, given[name]);
  return values;
} catch (const BadValue& fault) {
  throw Refusal("Invalid arguments: {}.", fault.what());
}

ToolOutput run(const CustomTool& tool, reports::SqlSources& sources, const Context& context,
               JsonView arguments) {
  const sql::NamedParameters values = read_arguments(tool, arguments);
  const auto number = [&](const char* name) {
    return int64_t{std::stoll(values.at(name).text.value())};
  };
  const QueryResult result =
      run_query(sources, context, tool.sql, {}, {number("offset"), number("limit")}, values);
  JsonWriter out(static_cast<size_t>(context.limits.max_bytes));
  Codec<QueryResult>::write(out, result);
  return {out.take(), result.rows.written};
}

void check_name(const std::string& name, const std::vector<Family>& others) {
  constexpr size_t kLongest = 40;
  const auto is_allowed = [](char c) { return is_alphanumeric(c) || c == '_'; };
  if (name.empty() || name.size() > kLongest || !std::ranges::all_of(name, is_allowed) ||
      name == kAll) {
    throw Error(
        "custom_tools: '{}' cannot be a tool's name; use up to {} letters, digits and underscores.",
        excerpt(name), kLongest);
  }
  for (const Family& family : others) {
    if (std::ranges::any_of(family.tools,
                            [&](const Tool& tool) { return tool.info.name == name; })) {
      throw Error("custom_tools: there is a built-in tool '{}'; choose another name.", name);
    }
  }
}

}  // namespace

std::optional<Family> custom_family(const Settings& settings,
                                    const std::shared_ptr<reports::SqlSources>& sources,
                                    const std::vector<Family>& others) {
  if (settings.custom_tools.empty()) return std::nullopt;
  Family family{.name = "Custom tools"};
  std::vector<std::string_view> listed;
  for (const auto& entry : settings.custom_tools) {
    const std::string& name = entry.first;
    const CustomTool& tool = entry.second;
    check_name(name, others);
    listed.push_back(name);
    family.tools.push_back({{.name = name,
                             .title = replace_all(name, "_", " "),
                             .description = std::string(trim(tool.description))},
                            [tool] { return input_schema(tool); },
                            [] { return schema<QueryResult>(Direction::kOutput); },
                            [tool, sources](const Context& context, JsonView arguments) {
                              return run(tool, *sources, context, arguments);
                            }});
  }
  family.instructions =
      fmt::format("Prefer the company's own tools to writing SQL: {}.", join(listed));
  family.diagnose = [names = join(listed)](const privacy::Policy&) -> std::vector<Finding> {
    return {{Finding::Level::kNote, fmt::format("Try each with `erp-bridge call`: {}.", names)}};
  };
  return family;
}

}  // namespace erp_bridge
