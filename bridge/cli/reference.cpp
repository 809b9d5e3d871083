#include "backends/common/text.h"
#include "bridge/cli/commands.h"
#include "bridge/cli/json_tree.h"
#include "bridge/config/setting_table.h"
#include "bridge/tools/catalog.h"

namespace erp_bridge::cli {
namespace {

constexpr std::string_view kGenerated =
    "<!-- Written by scripts/generate-reference.sh from the declarations in the code. -->";

std::string code(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", text); }

std::string type_in_words(const JsonTree& schema) {
  std::vector<std::string> choices;
  for (const JsonTree& choice : schema["enum"].children) choices.push_back(code(choice.text));
  std::string words = choices.empty() ? schema["type"].text : join(choices);
  if (!schema["pattern"].text.empty()) words = "date";
  if (words == "array") words = "list";
  if (!schema["minimum"].text.empty()) words += " from " + schema["minimum"].text;
  if (!schema["maximum"].text.empty()) words += " to " + schema["maximum"].text;
  if (!schema["maxLength"].text.empty())
    words += ", at most " + schema["maxLength"].text + " characters";
  if (!schema["default"].text.empty()) words += "; default " + code(schema["default"].text);
  return words;
}

void print_members(const JsonTree& schema, const std::string& prefix) {
  const auto& required = schema["required"].children;
  for (const JsonTree& member : schema["properties"].children) {
    const bool optional =
        std::ranges::find(required, member.name, &JsonTree::text) == required.end();
    fmt::print("| `{}{}`{} | {} | {} |\n", prefix, member.name, optional ? "?" : "",
               type_in_words(member), replace_all(member["description"].text, "|", "\\|"));
    print_members(member, prefix + member.name + ".");
    print_members(member["items"], prefix + member.name + "[].");
  }
}

void print_schema(std::string_view heading, std::string_view json) {
  const JsonTree schema = JsonTree::parse(json);
  if (schema["properties"].children.empty()) return;
  fmt::print("\n| {} | Type | |\n|---|---|---|\n", heading);
  print_members(schema, "");
}

void print_tools() {
  Settings everything;
  everything.demo = true;
  everything.readonly = false;
  const Pipeline pipeline(configured_families(everything), pipeline_options(everything));
  fmt::print(
      "{}\n# Tools\n\nA `?` marks an argument that is optional, or a result key that is left "
      "out when it has no value.\n",
      kGenerated);
  for (const mcp::ToolListing& tool : pipeline.list_tools(local_caller())) {
    fmt::print("\n## {}\n\n{}\n\nExample: `{}`\n", tool.name, tool.description,
               tool.example_arguments);
    print_schema("Argument", tool.input_schema);
    print_schema("Result", tool.output_schema);
  }
}

void print_settings() {
  fmt::print(
      "{}\n# Settings\n\nThe YAML key is the name in lower case. [Configuration]"
      "(configuration.md) says where settings are read from.\n\n"
      "| Name | Flag | Default | |\n|---|---|---|---|\n",
      kGenerated);
  for (const Setting& setting : setting_table()) {
    fmt::print("| `{}` | {} | {} | {} |\n", setting.variable, code(setting.flag),
               code(setting.show(Settings{})), setting.description);
  }
  fmt::print("\n## In YAML only\n\n| Key | |\n|---|---|\n");
  for (const StructuredSetting& setting : structured_settings()) {
    fmt::print("| `{}` | {} |\n", setting.key, setting.description);
  }
}

void print_template(std::string_view file, std::string Setting::* name, std::string_view joint) {
  fmt::print(
      "# Save this as {}, and remove the # before each setting that you need.\n"
      "# Put quotes around a password. `erp-bridge doctor` checks the result.\n",
      file);
  for (const Setting& setting : setting_table()) {
    const std::string line = fmt::format("#{}{}{}", setting.*name, joint, setting.show(Settings{}));
    fmt::print("\n# {}\n{}\n", setting.description, trim(line));
  }
}

}  // namespace

int reference(const std::string& page) {
  if (page == "tools") print_tools();
  if (page == "settings") print_settings();
  if (page == "env") print_template(".env", &Setting::variable, "=");
  if (page == "yaml") print_template("erp-bridge.yaml", &Setting::key, ": ");
  return 0;
}

}  // namespace erp_bridge::cli
