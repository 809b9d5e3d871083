#include <latch>
#include <set>

#include "backends/common/json_writer.h"
#include "backends/common/text.h"
#include "bridge/cli/commands.h"
#include "bridge/cli/json_tree.h"
#include "bridge/cli/render.h"
#include "bridge/cli/stop_signals.h"
#include "bridge/cli/table.h"
#include "bridge/tools/catalog.h"

namespace erp_bridge::cli {
namespace {

// Every value goes in as text; decoding turns it into what the tool declares.
JsonDocument parse_arguments(const CallOptions& options) {
  std::set<std::string_view> seen;
  JsonWriter out;
  out.begin_object();
  for (const std::string_view argument : options.arguments) {
    const size_t equals = argument.find('=');
    const std::string_view name = argument.substr(0, equals);
    if (equals == std::string_view::npos || name.empty() ||
        name.find(' ') != std::string_view::npos) {
      throw Error(
          "'{}' is not name=value. A value with spaces needs quotes, as in query=\"sick days\"; "
          "`call {} --help` gives the names.",
          excerpt(argument), excerpt(options.tool));
    }
    if (!seen.insert(name).second) throw Error("The argument '{}' is given twice.", excerpt(name));
    out.key(name).string(argument.substr(equals + 1));
  }
  return JsonDocument::parse(out.end_object().take());
}

std::string usage_of(const mcp::ToolListing& tool) {
  const JsonTree schema = JsonTree::parse(tool.input_schema);
  const auto& required = schema["required"].children;
  std::string usage = tool.name;
  for (const JsonTree& argument : schema["properties"].children) {
    const bool optional =
        std::ranges::find(required, argument.name, &JsonTree::text) == required.end();
    usage += optional ? " [" + argument.name + "=…]" : " " + argument.name + "=…";
  }
  return usage;
}

void describe(const mcp::ToolListing& tool) {
  const JsonTree schema = JsonTree::parse(tool.input_schema);
  std::vector<Row> rows;
  for (const JsonTree& argument : schema["properties"].children) {
    std::string text = argument["description"].text;
    std::vector<std::string> choices;
    for (const JsonTree& choice : argument["enum"].children) choices.push_back(choice.text);
    if (!choices.empty()) text += " One of " + join(choices) + ".";
    if (!argument["default"].text.empty()) text += " Default: " + argument["default"].text + ".";
    rows.push_back({{argument.name}, {std::string(trim(text))}});
  }
  fmt::print("{}\n\n{}\n\n{}", usage_of(tool), tool.description, align(rows, "  "));
}

void print_tools(const std::vector<mcp::ToolListing>& tools, bool as_json) {
  JsonWriter out;
  out.begin_object().key("tools").begin_array();
  for (const mcp::ToolListing& tool : tools) {
    out.begin_object().key("name").string(tool.name).key("description").string(tool.description);
    out.key("inputSchema").raw(tool.input_schema).end_object();
    if (!as_json) fmt::print("{}\n    {}\n", usage_of(tool), tool.title);
  }
  if (as_json) fmt::print("{}\n", out.end_array().end_object().take());
}

// Ctrl-C cancels the call, and waits for its line in the audit log.
mcp::ToolResult call_until_stopped(Pipeline& pipeline, std::string_view tool, JsonView arguments) {
  const std::stop_source stop;
  std::latch recorded(1);
  const BeforeStopping wind_up([&] {
    stop.request_stop();
    recorded.wait();
  });
  mcp::ToolResult result = pipeline.call_tool(local_caller(), tool, arguments, stop.get_token());
  recorded.count_down();
  return result;
}

}  // namespace

int call(const Settings& settings, const CallOptions& options) {
  Pipeline pipeline(configured_families(settings), pipeline_options(settings));
  if (options.tool.empty()) {
    print_tools(pipeline.list_tools(local_caller()), options.json);
    return 0;
  }
  if (options.help) {
    const auto tools = pipeline.list_tools(local_caller());
    const auto tool = std::ranges::find(tools, options.tool, &mcp::ToolListing::name);
    if (tool == tools.end())
      throw Error("There is no tool '{}'; `call` lists them.", excerpt(options.tool));
    describe(*tool);
    return 0;
  }
  const JsonDocument arguments = parse_arguments(options);
  const mcp::ToolResult result = call_until_stopped(pipeline, options.tool, arguments.root());
  if (result.kind != mcp::ToolResult::Kind::kSuccess) {
    fmt::print(stderr, "{}\n", result.text);
    if (result.kind == mcp::ToolResult::Kind::kUnknownTool && !settings.demo) {
      fmt::print(stderr, "A source has tools only once it is set; `doctor` shows which are.\n");
    }
    return kFailed;
  }
  fmt::print("{}", options.json ? result.text + '\n' : render_result(result.text));
  return 0;
}

}  // namespace erp_bridge::cli
